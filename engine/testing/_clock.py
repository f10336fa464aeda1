from datetime import UTC, datetime


class VirtualClock:
    """A clock that moves only when told to. Pass it wherever a `clock` is taken."""

    def __init__(self, start: datetime = datetime(2026, 1, 15, 12, tzinfo=UTC)) -> None:
        self.now = start.timestamp()

    def __call__(self) -> float:
        return self.now

    def advance(self, seconds: float) -> None:
        self.now += seconds
