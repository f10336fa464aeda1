"""What Understand must never do, prevented in code. Whatever a model returns passes through `vet`."""

import re
from collections.abc import Iterable

from turnchart.engine.text import fold, listed
from turnchart.flows._kitchen.constraints import keyed
from turnchart.flows._kitchen.interpreting import mention, resolve
from turnchart.flows._kitchen.phrases import is_one_lookup
from turnchart.flows._kitchen.phrases.pointers import REF, is_pointer
from turnchart.flows._kitchen.subdomains import subdomain_of
from turnchart.flows._kitchen.understanding import (
    QUICK_CONFIDENCE,
    ConstraintSnapshot,
    DisambiguationOption,
    EntityCuration,
    EntityMention,
    Understanding,
)
from turnchart.flows.parts.entities import Entities, Resolution

_ID = re.compile(rf"\b(?:[0-9a-f]{{8}}(?:-?[0-9a-f]{{4}}){{3}}-?[0-9a-f]{{12}}|{REF})\b", re.I)
_NOT_QUICK = {"quick_mode": False, "quick_mode_confidence": 0.0, "quick_intent": None, "quick_subdomain": None}
_LONGEST_REWRITE = 300
_NAMED_IN_A_QUESTION = 4


def vet(claimed: Understanding, by_rules: Understanding, text: str, entities: Entities) -> Understanding:
    """The model's reading, less whatever breaks a rule, and with all that the rules are sure of."""
    claimed = Understanding.model_validate_json(_scrubbed(claimed.model_dump_json(), entities))
    sure = {fold(one.text): one for one in by_rules.entity_mentions if one.resolution in ("exact", "ambiguous")}
    others = (_vetted(one, entities) for one in claimed.entity_mentions if fold(one.text) not in sure)
    mentions = [*sure.values(), *others]
    open_refs = {ref for one in mentions for ref in one.candidates}
    said = [*by_rules.referenced_entities, *claimed.referenced_entities, *(one.resolved_ref for one in mentions)]
    referenced = [ref for ref in _known(said, entities) if ref not in open_refs]
    snapshot = _constraints(
        claimed.constraint_snapshot, by_rules.constraint_snapshot, claimed.entity_curation.clear_all
    )
    subdomain = subdomain_of(claimed.quick_subdomain)
    is_quick = claimed.quick_mode and claimed.quick_mode_confidence >= QUICK_CONFIDENCE and subdomain is not None
    is_quick = is_quick and not (open_refs or claimed.needs_clarification) and is_one_lookup(text)
    is_short = 0 < len(claimed.processed_message) <= len(text) + _LONGEST_REWRITE
    return claimed.but(
        entity_mentions=mentions,
        referenced_entities=referenced,
        entity_curation=_curation(
            claimed.entity_curation, by_rules.entity_curation, referenced, entities, snapshot.reset_all
        ),
        constraint_snapshot=snapshot,
        processed_message=claimed.processed_message if is_short else by_rules.processed_message,
        **({"quick_subdomain": subdomain} if is_quick else _NOT_QUICK),
    )


def with_question(understanding: Understanding, entities: Entities, *, deletes: bool) -> Understanding:
    """The disambiguation fields as the mentions imply them. An ambiguity beats quick mode."""
    if not (open_mention := understanding.ambiguous):
        return understanding.but(needs_disambiguation=False, disambiguation_options=[], disambiguation_question=None)
    options = [
        DisambiguationOption(ref=one.ref, label=one.label) for one in map(entities.get, open_mention.candidates) if one
    ]
    labels = listed((option.label for option in options), joint="or")
    named = f" — {labels}" if len(options) <= _NAMED_IN_A_QUESTION else ""
    question = f"Which one{' shall I delete' if deletes else ''}{named}?"[:4000]
    return understanding.but(
        needs_disambiguation=True, disambiguation_options=options, disambiguation_question=question, **_NOT_QUICK
    )


def _scrubbed(text: str, entities: Entities) -> str:
    """Without database ids, or refs that were never issued."""
    return _ID.sub(lambda found: found[0] if entities.get(found[0]) else "", text)


def _known(refs: Iterable[str | None], entities: Entities) -> list[str]:
    return [ref for ref in dict.fromkeys(refs) if ref and entities.get(ref)]


def _vetted(claimed: EntityMention, entities: Entities) -> EntityMention:
    ours = resolve(claimed.text, entities)
    if is_pointer(claimed.text) and (ours.resolution == "ambiguous" or (ours.plural and ours.entities)):
        return mention(claimed.text, ours)
    candidates = _known(claimed.candidates, entities) if claimed.resolution == "ambiguous" else []
    if len(candidates) > 1:
        return claimed.model_copy(update={"candidates": candidates, "resolved_ref": None})
    ref = (
        next(iter(candidates or _known([claimed.resolved_ref], entities)), None)
        if claimed.resolution != "unknown"
        else None
    )
    is_exact = claimed.resolution == ours.resolution == "exact" and ours.refs == (ref,)
    resolution: Resolution = "exact" if is_exact else "inferred" if ref else "unknown"
    confidence = claimed.confidence if ref else 0.0
    return EntityMention(
        text=claimed.text,
        entity_type=claimed.entity_type,
        resolution=resolution,
        resolved_ref=ref,
        confidence=confidence,
    )


def _curation(
    claimed: EntityCuration, ours: EntityCuration, referenced: list[str], entities: Entities, clear: bool
) -> EntityCuration:
    """Each ref is in one list: dropping beats keeping, which beats demoting."""
    if clear:
        return EntityCuration(clear_all=True, curation_reason=claimed.curation_reason)
    dropped = _known([*claimed.drop_entities, *ours.drop_entities], entities)
    kept = [
        ref
        for ref in _known([*referenced, *claimed.keep_active, *claimed.promote_to_active], entities)
        if ref not in dropped
    ]
    demoted = _known([*claimed.demote_to_background, *ours.demote_to_background], entities)
    active = {entity.ref for entity in entities.active}
    return EntityCuration(
        keep_active=[ref for ref in kept if ref in active],
        promote_to_active=[ref for ref in kept if ref not in active],
        demote_to_background=[ref for ref in demoted if ref not in (*dropped, *kept)],
        drop_entities=dropped,
        curation_reason=claimed.curation_reason,
    )


def _constraints(claimed: ConstraintSnapshot, ours: ConstraintSnapshot, clear: bool) -> ConstraintSnapshot:
    stated = [one for text in claimed.new_constraints for one in keyed(text)]
    return ConstraintSnapshot(
        new_constraints=list(dict.fromkeys([*stated, *ours.new_constraints])),
        overrides={**claimed.overrides, **ours.overrides},
        reset_all=claimed.reset_all or ours.reset_all or clear,
        reset_subdomain=ours.reset_subdomain or subdomain_of(claimed.reset_subdomain),
    )
