"""The chart that wrote log.jsonl. It is frozen: a change to turnchart that breaks it would break users too."""

from attrs import frozen

from turnchart.engine import Chart, Chip, Effect, Migration, State, Transition, Write, report, say


@frozen
class Parcel:
    address: str = ""
    picture: str | None = None
    grams: int = 0
    label: str = ""


@frozen
class Weigh(Effect[int]):
    picture: str | None


@frozen
class Post(Write[None]):
    address: str
    label: str


def take_parcel(turn):
    if turn.event.text == "nowhere":
        raise LookupError("no such address")
    picture = getattr(turn.event, "picture", None)
    return turn.set(address=turn.event.text, picture=picture, label=turn.fresh_id("label")).note("desk", 3)


def take_weight(turn):
    return turn.set(grams=turn.event.result)


def post_office(question, **upgrade):
    return Chart(
        "post",
        [
            State("idle", prompt="Where to?"),
            State("weighing", effect=Weigh),
            State(question, prompt="Post {grams} g?", chips=[Chip("Post", "post")], timeout=600),
            State("posting", effect=Post),
        ],
        [
            Transition("submit_text", "idle", "weighing", before=take_parcel),
            Transition("submit_image", "idle", "weighing", before=take_parcel),
            Transition("done", "weighing", question, before=take_weight),
            Transition("failed", "weighing", "idle", after=report),
            Transition("post", question, "posting"),
            Transition("timeout", question, "idle", after=say("Too late.")),
            Transition("done", "posting", "idle", after=say("Posted.")),
        ],
        context=Parcel,
        # The log holds digests of the words, so the engine's own are pinned too.
        wording={
            "said": "{text}",
            "picture": "(picture)",
            "chips": "{labels}",
            "error": "Sorry.",
            "error.reference": "({reference})",
            "Try Again": "Try Again",
        },
        **upgrade,
    )


first = post_office("asking")
chart = post_office("offering", version=2, migrations=[Migration(2, states={"asking": "offering"})])
