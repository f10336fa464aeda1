"""What Understand hands on: version 4 of its contract. Every field has a default, since a model may leave any out."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema, model_validator

QUICK_CONFIDENCE = 0.8


class Answer(BaseModel):
    """Something that a model may write, where null means the default."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_max_length=4000, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {name: value for name, value in given.items() if value is not None} if isinstance(given, dict) else given


class EntityMention(Answer):
    text: str = ""
    entity_type: str | None = None
    resolution: Literal["exact", "inferred", "ambiguous", "unknown"] = "unknown"
    resolved_ref: str | None = None
    """None for a plural, whose refs are in `referenced_entities`."""
    confidence: float = Field(default=0.0, ge=0, le=1)
    candidates: list[str] = []
    disambiguation_reason: str | None = None


class EntityCuration(Answer):
    keep_active: list[str] = []
    promote_to_active: list[str] = []
    demote_to_background: list[str] = []
    drop_entities: list[str] = []
    clear_all: bool = False
    curation_reason: str | None = None


class DisambiguationOption(Answer):
    ref: str = ""
    label: str = ""


def _as_mapping(given: Any) -> Any:
    if isinstance(given, list) and all(isinstance(line, str) for line in given):
        return {key.strip(): value.strip() for key, colon, value in (line.partition(":") for line in given) if colon}
    return given


# A model is asked for "key: value" lines, since strict output has no objects with free keys.
Overrides = Annotated[
    dict[str, str], BeforeValidator(_as_mapping), WithJsonSchema({"type": "array", "items": {"type": "string"}})
]


class ConstraintSnapshot(Answer):
    new_constraints: list[str] = []
    overrides: Overrides = {}
    reset_all: bool = False
    reset_subdomain: str | None = None


class Understanding(Answer):
    # Its schema requires these, since Anthropic's strict output allows only 24 optional fields in all.
    model_config = ConfigDict(json_schema_extra=lambda schema: schema.update(required=list(schema["properties"])))

    entity_mentions: list[EntityMention] = []
    entity_curation: EntityCuration = Field(default_factory=EntityCuration)
    referenced_entities: list[str] = []
    needs_disambiguation: bool = False
    disambiguation_options: list[DisambiguationOption] = []
    disambiguation_question: str | None = None
    constraint_snapshot: ConstraintSnapshot = Field(default_factory=ConstraintSnapshot)
    processed_message: str = ""
    quick_mode: bool = False
    quick_mode_confidence: float = Field(default=0.0, ge=0, le=1)
    quick_intent: str | None = None
    quick_subdomain: str | None = None
    needs_clarification: bool = False

    @property
    def ambiguous(self) -> EntityMention | None:
        """The first mention to ask about."""
        return next((mention for mention in self.entity_mentions if mention.resolution == "ambiguous"), None)

    def but(self, **changes: Any) -> "Understanding":
        return self.model_copy(update=changes)
