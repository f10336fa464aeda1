"""Transcripts as pytest items. pytest loads this in every project, so it imports no more until it meets one."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from turnchart.hosts._transcripts.format import Transcript


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # Other programs use this suffix too. Dropping the zero bytes finds the word in UTF-16 as well.
    if file_path.suffix == ".chat" and (
        file_path.name.startswith("test_") or b"chart:" in file_path.read_bytes().replace(b"\0", b"").lower()
    ):
        return TranscriptFile.from_parent(parent, path=file_path)
    return None


class TranscriptFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from turnchart.engine import InputError
        from turnchart.hosts._printing import plain
        from turnchart.hosts._transcripts.format import read

        try:
            transcripts = read(self.path)
        except InputError as error:
            raise self.CollectError(plain(str(error))) from None
        for transcript in transcripts:
            yield TranscriptItem.from_parent(self, name=plain(transcript.title), transcript=transcript)


class TranscriptItem(pytest.Item):
    def __init__(self, *, transcript: "Transcript", **options: Any) -> None:
        super().__init__(**options)
        self.transcript = transcript

    def runtest(self) -> None:
        from turnchart.engine import InputError
        from turnchart.hosts._printing import plain
        from turnchart.hosts._transcripts.running import run

        try:
            failure = run(self.transcript).failure
        except InputError as error:
            failure = plain(str(error))
        if failure:
            pytest.fail(failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.transcript.number - 1, self.name
