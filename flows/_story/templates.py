"""Starter outlines. In one, "|" ends a section and each leading ">" takes it a level deeper."""

import re
from collections.abc import Iterable

from turnchart.engine.text import fold
from turnchart.flows._story.formats import FORMATS, kind_of
from turnchart.flows._story.request import Request
from turnchart.flows._story.values import DEEPEST, Section


def _numbered(kind: str, names: str) -> str:
    return "|".join(f"{kind} {number}: {name}" for number, name in enumerate(names.split("|"), 1))


def _run(name: str, first: int, last: int) -> str:
    return "|".join(f"{name} {number}" for number in range(first, last + 1))


def _acts(*scenes: int) -> str:
    """Three acts of two sequences, with this many scenes in each sequence."""
    rows, done = [], 0
    for at, count in enumerate(scenes):
        rows += [f"Act {'I' * (at // 2 + 1)}"] * (at % 2 == 0)
        rows += [f">Sequence {at + 1}", _run(">>Scene", done + 1, done + count)]
        done += count
    return "|".join(rows)


_ARGUMENTS = "|".join(f">Argument {number}|>>Evidence|>>Analysis" for number in (1, 2, 3))

# By format, then by a pattern for the template's folded name. The empty pattern is the default.
_TEMPLATES = {
    "novel": {
        "(?:three|3) act": f"Part 1: Setup|{_run('>Chapter', 1, 3)}|Part 2: Confrontation|{_run('>Chapter', 4, 9)}"
        f"|Part 3: Resolution|{_run('>Chapter', 10, 12)}",
        "heros journey": _numbered(
            "Chapter",
            "Ordinary World|Call to Adventure|Refusal|Mentor|Threshold|Tests|Approach|Ordeal|Reward|Road Back"
            "|Resurrection|Return",
        ),
        "freytags?": _numbered("Chapter", "Exposition|Rising Action|Climax|Falling Action|Denouement"),
        "save the cat": _numbered(
            "Chapter",
            "Opening Image|Theme Stated|Set-Up|Catalyst|Debate|Break into Two|B Story|Fun and Games|Midpoint"
            "|Bad Guys Close In|All Is Lost|Dark Night of the Soul|Break into Three|Finale|Final Image",
        ),
        "": _run("Chapter", 1, 10),
    },
    "short-story": {
        "flash": "Hook|Turn|Last Line",
        "twist": "Setup|Misdirection|Twist|Aftermath",
        "": "Beginning|Middle|End",
    },
    "screenplay": {
        "pilot": f"Act I|{_run('>Scene', 1, 3)}|Act II|{_run('>Scene', 4, 6)}|Act III|{_run('>Scene', 7, 9)}"
        f"|Act IV|{_run('>Scene', 10, 12)}",
        "short film": "Act I|>Scene 1|Act II|>Scene 2|>Scene 3|Act III|>Scene 4",
        "": _acts(2, 2, 2, 2, 2, 1),
    },
    "report": {
        "coverage": "Summary|Logline|Synopsis|Characters|Dialogue and Pacing|Structure and Plot|Marketability|Verdict",
        "business": "Summary|Background|Method|Findings|Recommendations|Conclusion",
        "content analysis": "Summary|Overview|Themes|Insights|Quality|Audience|Takeaways",
        "research": "Abstract|Introduction|Method|Results|Discussion|Conclusion",
        "technical": "Summary|Requirements|Design|Implementation|Testing|Conclusion",
        "": "Executive Summary|Introduction|Findings|Recommendations|Conclusion",
    },
    "article": {
        "how to": f"Introduction|What You Need|{_run('Step', 1, 3)}|Conclusion",
        "listicle": f"Introduction|{_run('Item', 1, 5)}|Conclusion",
        "opinion": "Introduction|The Case|Objections|Conclusion",
        "feature": "Introduction|Background|The Story|Conclusion",
        "": f"Introduction|{_run('Main Point', 1, 3)}",
    },
    "essay": {
        "narrative": "Introduction|Body|>Events|>Turning Point|>Reflection|Conclusion",
        "compare|comparison": "Introduction|Body|>Similarities|>Differences|Conclusion",
        "": f"Introduction|Body|{_ARGUMENTS}|Conclusion",
    },
    "podcast": {
        "interview": "Episode 1|>Introduction|>Meet the Guest|>Interview|>Outro",
        "co ?hosted": "Episode 1|>Introduction|>Catch-Up|>Main Discussion|>Listener Questions|>Outro",
        "storytelling": "Episode 1|>Introduction|>Setup|>Conflict|>Resolution|>Outro",
        "": "Episode 1|>Introduction|>Segment 1|>Segment 2|>Interview|>Outro",
    },
}


TEMPLATE_NAMES = "|".join(["blank|empty", *(name for names in _TEMPLATES.values() for name in names if name)])


def names_a_template(request: Request) -> bool:
    names = "|".join(["blank|empty", *filter(None, _TEMPLATES[request.kind])])
    return bool(re.search(rf"\b(?:{names})\b", _without_topic(request.target)))


def starter_outline(document: str, format: str, wish: str, count: int | None = None) -> tuple[Section, ...]:
    """The template that `wish` names, or `count` numbered sections, or else the format's usual outline."""
    wish = _without_topic(wish)
    if re.search(r"\b(?:blank|empty)\b", wish):
        return ()
    named = next(rows for name, rows in _TEMPLATES[format].items() if not name or re.search(rf"\b(?:{name})\b", wish))
    rows = (_run(FORMATS[format].usual.title(), 1, count) if count else named).split("|")
    return sections_of(document, format, [(row.lstrip(">"), row.count(">") + 1, "") for row in rows])


def sections_of(prefix: str, format: str, rows: Iterable[tuple[str, int, str]]) -> tuple[Section, ...]:
    """Each row is a name, a level and a summary. No level is skipped."""
    sections: list[Section] = []
    for number, (name, wanted, summary) in enumerate(rows, 1):
        level = max(1, min(wanted, sections[-1].level + 1 if sections else 1, DEEPEST))
        kind = kind_of(name, format, next((up.kind for up in reversed(sections) if up.level < level), ""))
        target = FORMATS[format].words if kind == FORMATS[format].usual else None
        sections.append(Section(f"{prefix}-{number}", name, kind, level, summary, target))
    return tuple(sections)


def _without_topic(wish: str) -> str:
    """In "a novel about an empty house", nothing after "about" names a template."""
    return re.sub(r"(?<!based )\b(?:about|on|where|set in) .+?(?= using | with |$)", "", fold(wish))
