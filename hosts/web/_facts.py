"""The facts of a request: the host's, and the two that a browser may fill in."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import Any

from attrs import frozen

HEADERS = {"locale": "Turnchart-Locale", "timezone": "Turnchart-Timezone"}
_LONGEST = 64


@frozen
class Facts:
    given: Mapping[str, Any] | None
    """By the host's function."""
    headers: Mapping[str, str]

    def choices(self, last: Callable[[], Mapping[str, Any]]) -> Iterator[Mapping[str, Any] | None]:
        """With all that the browser adds, then with less, in case the engine refuses some. The last has none of it."""
        offered = [
            (fact, value)
            for fact, header in HEADERS.items()
            if 0 < len(value := self.headers.get(header, "")) <= _LONGEST and (self.given or {}).get(fact) is None
        ]
        if offered:
            # Facts replace the last ones whole, and a browser must not be able to drop those.
            base = last() if self.given is None else self.given
            for count in range(len(offered), 0, -1):
                yield from ({**base, **dict(some)} for some in combinations(offered, count))
        yield self.given
