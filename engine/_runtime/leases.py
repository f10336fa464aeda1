"""Who may run an effect, and how often it may change hands.

A row's fence moves on to the next multiple of `_STRIDE` when an effect starts, and by one at each takeover. So the
remainder counts the takeovers, even those of workers that died before they could record anything else.
"""

import secrets
import zlib

from turnchart.engine.stores import Row

LEASE = 5.0
MAX_TAKEOVERS = 4
_STRIDE = 2**16


def first_fence() -> int:
    """Random, so that a late commit for a deleted conversation cannot match a new one of the same id."""
    return secrets.randbits(32) * _STRIDE


def next_fence(fence: int) -> int:
    return fence - fence % _STRIDE + _STRIDE


def takeovers(row: Row) -> int:
    return row.fence % _STRIDE


def is_exhausted(row: Row) -> bool:
    """Whether a lapsed effect has had all its runs. One that was handed back, with no lease, always has another."""
    return bool(row.lease) and takeovers(row) >= MAX_TAKEOVERS


def latest(now: float) -> float:
    """No lease can end later than this, unless the clock has stepped back since it was taken."""
    return now + 1.2 * LEASE


def free_at(row: Row) -> float:
    """When the effect may be taken over.

    An effect that kills its process takes its neighbours with it. From the second takeover on they are spread out,
    so that they do not all share its fate again.
    """
    spread = zlib.crc32(f"{row.effect}/{row.fence}".encode()) / 2**32 if takeovers(row) else 0.0
    return row.lease + spread * LEASE / 2
