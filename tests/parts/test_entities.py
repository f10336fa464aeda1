import pytest

from turnchart.engine import from_json, to_json
from turnchart.flows.parts.entities import CAPACITY, Entities, Entity

REX = Entity("pet", "7", "Rex the Terrier", ("dog",))
BO = Entity("pet", "8", "Bo the Beagle", ("dog",))
TIDDLES = Entity("pet", "9", "Tiddles", ("cat",))
BALL = Entity("toy", "7", "Red ball")


def shown(*turns):
    seen = Entities()
    for entities in turns:
        seen = seen.next_turn().register(entities)
    return seen


@pytest.mark.parametrize(
    ("turns", "phrase", "resolution", "refs"),
    [
        ([], "it", "unknown", []),
        ([[REX]], "that one", "exact", ["pet_1"]),
        ([[REX, BO]], "it", "ambiguous", ["pet_1", "pet_2"]),
        ([[REX, BO], [BO], []], "it", "exact", ["pet_2"]),
        ([[REX], [BO, BALL], [TIDDLES], [], [BALL], []], "the first one", "exact", ["toy_1"]),
        ([[REX, BO], [REX]], "the second one", "exact", ["pet_2"]),
        ([[REX], [], [], []], "it", "inferred", ["pet_1"]),
        ([[REX, BO, TIDDLES]], "the dog one", "ambiguous", ["pet_1", "pet_2"]),
        ([[REX, BO, TIDDLES]], "the dog ones", "inferred", ["pet_1", "pet_2"]),
        ([[REX, BO, TIDDLES]], "the cat", "inferred", ["pet_3"]),
        ([[REX, BO, TIDDLES]], "the BEAGLE", "exact", ["pet_2"]),
        ([[REX, BO, TIDDLES]], "the last one", "exact", ["pet_3"]),
        ([[REX, BO], [TIDDLES, REX]], "the second", "exact", ["pet_1"]),
        ([[REX, BO]], "the third one", "unknown", []),
        ([[REX, BO]], "the hamster", "unknown", []),
        ([[TIDDLES], [], [BALL], [REX, BO]], "all of those", "exact", ["pet_2", "pet_3"]),
    ],
)
def test_a_phrase_is_resolved(turns, phrase, resolution, refs):
    match = shown(*turns).resolve(phrase)
    assert (match.resolution, list(match.refs)) == (resolution, refs)


def test_a_kind_narrows_a_pronoun():
    match = shown([REX], [BALL]).resolve("that", ["pet"])
    assert (match.resolution, match.refs) == ("exact", ("pet_1",))


def test_an_entity_fades_after_two_turns_unless_it_is_kept():
    seen = shown([REX, BO], [], [])
    assert len(seen.active) == 2
    assert [entity.ref for entity in seen.curate(keep=["pet_2"]).next_turn().active] == ["pet_2"]


def test_dropping_beats_keeping_which_beats_demoting():
    seen = shown([REX, BO, TIDDLES]).curate(drop=["pet_1"], keep=["pet_1", "pet_2"], demote=["pet_2", "pet_3"])
    assert [(entity.ref, entity.active) for entity in seen.known] == [("pet_3", False), ("pet_2", True)]


def test_a_ref_is_never_used_twice():
    assert shown([REX, BO]).clear().register([REX]).known[0].ref == "pet_3"


def test_a_draft_keeps_its_ref_when_it_is_saved():
    seen = shown([Entity("pet", None, "Puppy", draft={"age": 0})])
    seen = seen.register([Entity("pet", "12", "Puppy", ref="gen_pet_1")]).register([Entity("pet", "12", "Pup")])
    assert [(one.ref, one.id, one.label, one.draft) for one in seen.known] == [("gen_pet_1", "12", "Pup", None)]


def test_the_oldest_make_room_and_a_draft_outlasts_them():
    crowd = [Entity("toy", str(number), "Ball") for number in range(CAPACITY)]
    seen = shown([Entity("pet", None, "Puppy", draft={})], crowd, [REX])
    assert len(seen.known) == CAPACITY
    assert seen.get("gen_pet_1")
    assert not seen.get("toy_1")


def test_it_survives_a_snapshot():
    seen = shown([REX, Entity("pet", None, "Puppy", draft={"age": 0})])
    assert from_json(to_json(seen), Entities) == seen
