import codecs
from pathlib import Path

import pytest
from transitions import Machine

from turnchart.diagrams import draw

BEGIN, END = "<!-- turnchart: begin -->", "<!-- turnchart: end -->"
MACHINE = Machine(
    states=["fermé", "open"], initial="open", transitions=[["go", "open", "fermé"], ["go", "fermé", "open"]]
)
BLOCK = f"```mermaid\n{draw(MACHINE)}```\n"


@pytest.fixture
def into(turnchart, monkeypatch):
    """Runs the command on a README with this content, and gives the result and the bytes that it left."""
    monkeypatch.setattr(codecs, "a_machine", MACHINE, raising=False)

    def into(content, *options):
        Path("README.md").write_bytes(content.encode() if isinstance(content, str) else content)
        done = turnchart("diagram", "codecs:a_machine", "--into", "README.md", *options)
        return done, Path("README.md").read_bytes()

    return into


@pytest.mark.parametrize(
    ("encoding", "mark", "newline"),
    [
        ("utf-8", "", "\n"),
        ("utf-8", "\ufeff", "\r\n"),
        ("utf-16-le", "\ufeff", "\r\n"),
        ("utf-16-be", "\ufeff", "\n"),
        ("utf-32-be", "\ufeff", "\n"),
        ("cp1252", "", "\r"),
    ],
)
def test_only_the_block_changes_however_the_file_was_saved(into, encoding, mark, newline):
    def document(block):
        marked = f"{BEGIN}\n{block}{END}".replace("\n", newline)
        return f"{mark}# Café \r\n\n{marked} \t\n\r\nno last newline".encode(encoding)

    done, left = into(document("old\n"), "--check")
    assert (done.status, left) == (1, document("old\n"))
    assert "-old" in done.out
    assert into(document("old\n"))[1] == document(BLOCK)
    assert into(document(BLOCK), "--check")[0].status == 0


def test_markers_shown_as_code_are_passed_over_and_an_indent_is_kept(into, turnchart):
    shown = f"Write `{BEGIN}` and `{END}`:\n\n```\n{BEGIN}\n{END}\n```\n\n"
    indented = "".join(f"  {line}\n" for line in BLOCK.splitlines())
    assert into(f"{shown}- {BEGIN}{END}\n")[1].decode() == f"{shown}- {BEGIN}\n{indented}  {END}\n"
    assert turnchart("check", "codecs:a_machine", "README.md").status == 0


def test_a_named_block_is_one_of_several(into):
    first, named = f"{BEGIN}\nmine\n{END}\n", "<!-- turnchart: begin gate -->\n"
    assert into(f"{first}{named}{END}", "--block", "gate")[1].decode() == f"{first}{named}{BLOCK}{END}"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("# Nothing\n", f"Add these two lines:\n{BEGIN}\n{END}"),
        (f"{END}\n{BEGIN}\ntext\n", f"no {END} after"),
        (f"{BEGIN}\ntext\n<!-- turnchart: begin b -->\n{END}", f"no {END} after"),
        (f"{BEGIN}\n{END}\n" * 2, "use --block"),
        ("\0" * 20, "cannot be read"),
    ],
)
def test_a_document_with_no_one_place_is_left_alone(into, content, words):
    done, left = into(content)
    assert (done.status, left) == (2, content.encode())
    assert words in done.err


def test_an_encoding_that_lacks_a_letter_is_named(into):
    done, left = into(f"{BEGIN}{END}", "--encoding", "cp1251")
    assert (done.status, left, "has no 'é'" in done.err) == (2, f"{BEGIN}{END}".encode(), True)


def test_a_link_and_a_mode_are_kept(into):
    Path("real.md").touch(mode=0o600)
    Path("README.md").symlink_to("real.md")
    assert BLOCK.encode() in into(f"{BEGIN}\n{END}\n")[1]
    assert (Path("README.md").is_symlink(), Path("real.md").stat().st_mode & 0o777) == (True, 0o600)
    assert sorted(path.name for path in Path().iterdir()) == ["README.md", "real.md"]


def test_an_output_file_can_be_checked_too(turnchart):
    command = ("diagram", "sld", "--output", "sld.dot")
    assert [turnchart(*command, *more).status for more in (["--check"], [], ["--check"])] == [1, 0, 0]
