import pytest

from turnchart.engine import InputError

MARKDOWN = """# The *Salt* Road

For Ilse.

## Part One

### Chapter 1: Été

She rows.
---

```
# no heading
```

Chapter 2
---------
She lands.
"""
PLAIN = (
    "Salt\n\nPROLOGUE\n\nBefore.\n\nPART I\n\nChapter One\nShe rows.\n"
    "Chapter two was never written.\n\nEpilogue\n\nAfter.\n"
)


def outline(node):
    return [(section["level"], section["name"], section["content"]) for section in node["sections"]]


def test_json_keeps_ids_and_text_and_derives_word_counts(empty):
    sections = [{"id": "a", "name": "Act I"}, {"id": 2, "name": "Pier", "parentId": "a", "content": " One\ttwo.\n"}]
    empty.load({"nodes": [{"id": "n", "label": "L", "format": "Screenplay", "word_count": 9, "sections": sections}]})
    node = empty.nodes()["n"]
    assert (node["word_count"], outline(node)) == (2, [(1, "Act I", ""), (2, "Pier", " One\ttwo.\n")])
    assert [(section["id"], section["parent_id"]) for section in node["sections"]] == [("a", None), ("2", "a")]


def test_an_export_imports_as_the_same_canvas(studio):
    studio.chat().says("create an essay about rain", "add to the introduction: One.", "write: Two.")
    dumped = studio.data.dump("local")
    studio.load(dumped, owner="other")
    assert studio.data.dump("other") == dumped
    assert "Replaced" not in studio.load(dumped)


def test_markdown_survives_a_round_trip_whatever_the_text_holds(empty):
    text = "# not a heading\nTitle\n===\n```\n\\# escaped\n<!-- turnchart: essay -->\n\n---\n\nEnd."
    sections = [{"name": "*One* #", "content": text}, {"name": "Two", "level": 2, "content": "More."}]
    empty.load({"nodes": [{"label": "A_[b]", "format": "report", "sections": sections}, {"label": "Chapter 1"}]})
    empty.load(empty.data.dump("local", "markdown"), "all.md", owner="other")
    ours, theirs = (
        [(n["label"], n["format"], outline(n)) for n in empty.nodes(o).values()] for o in ("local", "other")
    )
    assert ours == theirs


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_markdown_is_split_at_its_headings_however_it_was_saved(empty, encoding, newline):
    empty.load(MARKDOWN.replace("\n", newline).encode(encoding), "salt.md")
    [node] = empty.nodes().values()
    assert (node["label"], node["format"]) == ("The Salt Road", "novel")
    assert outline(node) == [
        (1, "Front Matter", "For Ilse."),
        (1, "Part One", ""),
        (2, "Chapter 1: Été", "She rows.\n---\n\n```\n# no heading\n```"),
        (1, "Chapter 2", "She lands."),
    ]


def test_a_heading_is_found_past_no_break_spaces(empty):
    empty.load("#\xa0Salt\n\n##\xa0One\n\nA\xa0b.\0", "salt.md")
    [node] = empty.nodes().values()
    assert (node["label"], outline(node)) == ("Salt", [(1, "One", "A\xa0b.")])


def test_plain_text_is_split_at_lines_that_name_sections(empty):
    empty.load(PLAIN, "draft.txt")
    [node] = empty.nodes().values()
    assert node["label"] == "Salt"
    assert outline(node) == [
        (1, "PROLOGUE", "Before."),
        (1, "PART I", ""),
        (2, "Chapter One", "She rows.\nChapter two was never written."),
        (1, "Epilogue", "After."),
    ]


def test_front_matter_gives_the_title_and_format_and_text_needs_no_heading(empty):
    empty.load("---\ntitle: 'Rain'\nformat: short story\n---\nIt fell.", "x.md")
    [node] = empty.nodes().values()
    assert (node["label"], node["format"], outline(node)) == ("Rain", "short-story", [(1, "Text", "It fell.")])


def test_importing_again_loses_no_work(studio):
    chat = studio.chat()
    studio.load(PLAIN, "draft.txt")
    chat.say("add to the epilogue of Salt: Mine.")
    before = studio.nodes()
    assert "Already there" in studio.load(PLAIN, "draft.txt")
    assert "Replaced" in studio.load({"nodes": [{"id": "study", "label": "Other"}]})
    chat.say("undo")
    assert studio.nodes() == before


def test_a_dry_run_saves_nothing(empty):
    assert ("Salt" in empty.load(PLAIN, "draft.txt", dry_run=True), empty.nodes()) == (True, {})


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ({"id": "a", "label": "Twin"}, "an earlier node"),
        ({"label": "X", "format": "opera"}, 'no format "opera"'),
        ({"id": "b"}, "Node 2, label"),
        ({"label": "X", "content": "Lost?"}, 'belongs in "sections"'),
        ({"label": "X", "sections": [{"name": "A", "content": 7}]}, "section 1 content"),
        ({"label": "X", "sections": [{"id": "s", "name": "A"}] * 2}, "two sections"),
        ({"label": "X", "sections": [{"name": "A", "parent_id": "gone"}]}, "parent"),
        ("text", "not a JSON object"),
    ],
)
def test_one_bad_node_imports_nothing(empty, bad, cause):
    with pytest.raises(InputError, match=cause):
        empty.load({"nodes": [{"id": "a", "label": "Good"}, bad]})
    assert empty.nodes() == {}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", "{}", '"nodes"'),
        ("a.md", " \n", "empty"),
        ("a.docx", "PK", "Markdown"),
        ("a.txt", "%PDF-1", "binary"),
    ],
)
def test_a_file_that_is_no_canvas_is_refused_with_the_cause(empty, name, content, cause):
    with pytest.raises(InputError, match=cause):
        empty.load(content, name)


def test_sections_nested_in_sections_are_refused_and_not_dropped(empty):
    part = {"name": "Part 1", "children": [{"name": "Chapter 1", "content": "Mara rows out."}]}
    with pytest.raises(InputError, match='section 1: it has text inside "children"'):
        empty.load({"nodes": [{"label": "Salt", "sections": [part]}]})
    assert empty.nodes() == {}
