"""A document as files hold it: with its text, and checked at the border."""

import hashlib
from typing import Annotated, Any, Self

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, field_validator, model_validator

from turnchart.engine.text import quoted, tidy
from turnchart.flows._story.canvas.desk import Desk
from turnchart.flows._story.formats import DEFAULT, FORMATS, format_named, kind_of
from turnchart.flows._story.values import DEEPEST, LONGEST_NAME, Document, Section, count_words


def _one_line(value: Any) -> Any:
    return " ".join(tidy(str(value)).split()) if type(value) is int or isinstance(value, str) else value


Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME), BeforeValidator(_one_line)]


def _or(*names: str) -> Any:
    return Field(default=None, validation_alias=AliasChoices(*names))


class SectionRecord(BaseModel):
    id: Name | None = None
    name: Name = Field(validation_alias=AliasChoices("name", "title"))
    kind: Name | None = None
    level: Annotated[int, Field(ge=1, le=DEEPEST)] | None = None
    parent_id: Name | None = _or("parent_id", "parentId")
    order: int | None = None
    summary: str | None = None
    target_word_count: Annotated[int, Field(ge=0, le=10**9)] | None = _or("target_word_count", "targetWordCount")
    content: str | None = _or("content", "text")

    @model_validator(mode="before")
    @classmethod
    def _holds_no_sections(cls, fields: Any) -> Any:
        for name, value in fields.items() if isinstance(fields, dict) else ():
            if isinstance(value, list) and any(
                isinstance(one, dict) and {"content", "text"} & set(one) for one in value
            ):
                raise ValueError(
                    f'it has text inside {quoted(name)}, and sections are one flat list, nested by "level"'
                )
        return fields


class NodeRecord(BaseModel):
    id: Name | None = None
    label: Name = Field(validation_alias=AliasChoices("label", "title", "name"))
    node_type: Name | None = _or("node_type", "nodeType", "type")
    format: str | None = None
    summary: str | None = None
    sections: list[SectionRecord] | None = None

    @model_validator(mode="before")
    @classmethod
    def _text_is_in_sections(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and (stray := {"content", "text", "chapters"} & fields.keys()):
            raise ValueError(f'it has "{min(stray)}", and a document\'s text belongs in "sections"')
        return fields

    @field_validator("format")
    @classmethod
    def _known_format(cls, name: str | None) -> str | None:
        if name and not format_named(name):
            raise ValueError(f"there is no format {quoted(name)}; the formats are {', '.join(sorted(FORMATS))}")
        return format_named(name or "")

    @model_validator(mode="after")
    def _sections_fit_together(self) -> Self:
        sections = self.sections or []
        orders = [section.order for section in sections]
        # An order that starts again under each parent says nothing about the whole list.
        if None not in orders and len(set(orders)) == len(orders):
            sections.sort(key=lambda section: section.order or 0)
        levels: dict[str | None, int] = {None: 0}
        level = 0
        for section in sections:
            if section.id and section.id in levels:
                raise ValueError(f"two sections have the id {quoted(section.id)}")
            if section.parent_id not in levels:
                raise ValueError(f"the parent of {quoted(section.name)} is not among the sections before it")
            level = section.level = min(section.level or levels[section.parent_id] + 1, level + 1)
            if level > DEEPEST:
                raise ValueError(f"{quoted(section.name)} is more than {DEEPEST} levels deep")
            if section.id:
                levels[section.id] = level
        return self

    def document(self, desk: Desk) -> Document:
        """Its text goes into the store. With no id of its own, it gets one from all that it holds."""
        id = self.id or f"node-{hashlib.blake2b(self.model_dump_json().encode(), digest_size=6).hexdigest()}"
        node_type = self.node_type or "document"
        format = self.format or format_named(node_type) or (DEFAULT if node_type == "document" else None)
        taken, kinds, sections = {record.id for record in self.sections or ()}, {0: ""}, []
        for number, record in enumerate(self.sections or (), 1):
            level, text, spare = record.level or 1, record.content or "", f"{id}-{number}"
            while spare in taken:
                spare += "a"
            kinds[level] = record.kind or kind_of(record.name, format, kinds[level - 1])
            passages = (desk.keep_passage(text),) if text else ()
            details = (record.summary or "", record.target_word_count, passages, count_words(text))
            sections.append(Section(record.id or spare, record.name, kinds[level], level, *details))
        return Document(id, self.label, format, node_type, self.summary or "", tuple(sections))
