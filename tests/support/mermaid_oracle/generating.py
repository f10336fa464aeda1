"""Random diagrams and texts that lean on the corners of Mermaid's grammar. Each takes a seeded random.Random."""

NAMES = [*"abcdefg", "Idle", "a.b", "été", "待機", "x_1", "a_start", "b_end", "root", "notes", "tbd", "wind_direction"]
LABELS = [
    *("go", '"Add" tapped', "a: b", "x #59; y", "#quot;q#quot;", "#9829;", "one<br/>two", "<b>bold</b>", "n > 3"),
    *("a --> b", "50% %% off", "{x}", "[guard] / act", "naïve 酒", "a; b", "R&D", "new direction", "style:#1;", " "),
]
FRAGMENTS = [
    *("\n", "\n", " ", "\t", "\r\n", "\xa0", "\u2028", "{", "}", ":", "::", ":::", ";", '"', "#", "%%", "-", "--"),
    *("-->", "[*]", "state ", " as ", "note ", "left of ", "end note", "direction ", "LR", "class ", "classDef "),
    *("style ", "click ", "href ", "default", "scale ", "accTitle:", "accDescr {", "<<fork>>", "[[choice]]", "---"),
    *("%%{", "}%%", "%%{init: {}}%%", "#59;", "#amp;", "<br>", ",", "a", "é", "stateDiagram ", "STATE ", "_start"),
]
_AWKWARD = [*FRAGMENTS, *"<>&\\*_`$[]()'=.\0\x1b\x85\x96\ufeff\u202e🍷", "ﬂ°", "¶ß", "&lt;", "direction", "x20_", "_x"]
_WORDS = ["note", "state", "class", "end", "as", "root", "click", "style", "scale", "accTitle", "hide", "tb", "Default"]
_PREAMBLES = ["", "", "", "\n  ", "%% about\n", "---\ntitle: T\n---\n", '%%{init: {\n"theme": "dark"\n}}%%\n']


def diagram(random):
    header = random.choice(["stateDiagram", "stateDiagram-v2"])
    return f"{random.choice(_PREAMBLES)}{header}\n{_statements(random, 0)}"


def mutated(random, text):
    """`text` after a few slips of the hand."""
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text) + 1)
        inserted = random.choice(FRAGMENTS) if random.random() < 0.7 else ""
        text = text[:at] + inserted + text[at + random.choice([0, 0, 1, 1, 4]) :]
    return text


def awkward_text(random):
    return "".join(random.choices(_AWKWARD + _WORDS, k=random.choice([0, 1, 1, 2, 2, 3, 5, 8])))


def _statements(random, level):
    indent = random.choice(["", "  " * level, "\t"])
    return "".join(f"{indent}{_statement(random, level)}\n" for _ in range(random.randint(1, 7 - 2 * level)))


def _statement(random, level):
    a, b, label = random.choice(NAMES), random.choice(NAMES), random.choice(LABELS)
    alias = label.replace('"', "'")
    gap = random.choice(["", " ", " "])
    share = random.random()
    if share < 0.4:
        source, target = (random.choice([name, name, name, "[*]", f"{name}:::hot"]) for name in (a, b))
        return f"{source}{gap}-->{gap}{target}" + random.choice(["", f"{gap}:{gap}{label}", " %% why"])
    if share < 0.55 and level < 3:
        head = random.choice([a, f'"{alias}" as {a}'])
        return f"state {head}{gap}{{\n{_statements(random, level + 1)}}}"
    if share < 0.62 and level:
        return "--"
    kind, side = random.choice(["fork", "join", "choice"]), random.choice(["left", "right"])
    return random.choice(
        [
            *(a, f"state {a}", f"{a}{gap}:{gap}{label}", f'state "{alias}" as {a}', f'state "{alias}" as {a}: more'),
            *(f"state {a} <<{kind}>>", f"state {a} [[{kind}]]", f'note "{alias}" as N1', f"note {side} of {a} : hi"),
            f"note {side} of {a}\n  {label}\n  {b} --> {a}\n end note",
            *("classDef hot fill:#f00,color:white;", "class a, b hot", "style a,b fill:#0f0", "direction LR"),
            *(f"%% {a} --> {b}", f"# {a}", "", f'click {a} "https://example.com" "tip"', f'click {a} href "page"'),
            *(f"accTitle: {label}", f"accDescr {{\n{a} --> {b}\n}}", "hide empty description", "scale 350 width"),
        ]
    )
