"""The one conversation that every library holds: ten turns, two of which call an instant service."""

TURNS = ["Penfolds Grange 2016", "Correct", "Add to Cellar", "Magnum", "Rack A", "Berry Bros", "420.50", "2024-03-03"]
TURNS += ["Save", "Identify Another"]
HISTORY = 30
FIELDS = ["size", "location", "source", "price", "date"]
STAGES = ["idle", "confirming", "choosing", *FIELDS, "checking", "complete"]
FOLLOWING = dict(zip(STAGES, [*STAGES[1:], "idle"], strict=True))
PROMPTS = {
    "idle": "Which wine shall we look at?",
    "confirming": "Is it {wine}?",
    "choosing": "What shall I do with it?",
    **{field: f"What is the bottle's {field}?" for field in FIELDS},
    "checking": "Shall I save it?",
    "complete": "It is in your cellar.",
}


def identify(text):
    return text.title()


class Cellar:
    def __init__(self):
        self.bottles = []

    def save(self, bottle):
        self.bottles.append(bottle)


def advance(stage, bottle, history, text, cellar):
    """One turn's own work, for the libraries that leave it to the program. Gives the new stage, bottle and history."""
    if stage == "idle":
        bottle = {"wine": identify(text)}
    elif stage in FIELDS:
        bottle = {**bottle, stage: text}
    elif stage == "checking":
        cellar.save(bottle)
    stage = FOLLOWING[stage]
    said = [{"role": "user", "text": text}, {"role": "agent", "text": PROMPTS[stage].format(**bottle)}]
    return stage, bottle, (history + said)[-HISTORY:]
