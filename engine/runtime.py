"""The engine's rules without its leases, timers and waiting, for a host that has its own, as Temporal does."""

from turnchart.engine._runtime.hosted import Caller, Runner

__all__ = ["Caller", "Runner"]
