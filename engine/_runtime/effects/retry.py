"""What follows an attempt at an effect: another after a delay, or the input that ends the effect."""

from collections.abc import Callable
from typing import Any

from attrs import Factory, define

from turnchart.engine._chart.effects import Effect
from turnchart.engine._errors import ServiceError, StoreError, UnconfirmedError
from turnchart.engine._interpreter.snapshot import Pending
from turnchart.engine._interpreter.step import Input
from turnchart.engine._runtime.effects import results
from turnchart.engine._services import Usage


@define
class RetryState:
    """Both methods give the effect's end, or the seconds until its next attempt."""

    effect: Pending
    kind: type[Effect]
    report: Callable[[Exception, str], None]
    """Takes an unexpected error, and the reference that the user may see."""
    is_taken_over: bool = False
    attempt: int = 1
    usage: list[Usage] = Factory(list)
    _is_unconfirmed: bool = False
    _is_in_doubt: bool = False

    def returned(self, result: Any) -> Input | float:
        try:
            return results.done(self.effect.key, result, self.usage, self.kind)
        except Exception as error:
            if not self.effect.write:
                return self.raised(error)
            self.report(error, reference := results.new_reference())
            return results.landed(self.effect.key, error, reference, self.usage)

    def raised(self, raised: Exception) -> Input | float:
        error, reference = results.as_service_error(raised), results.new_reference()
        if not isinstance(raised, ServiceError | TimeoutError):
            self.report(raised, reference)
        self._is_unconfirmed |= isinstance(raised, TimeoutError | UnconfirmedError)
        # Only these two say that nothing was done. Any other may have come between the write and its answer.
        self._is_in_doubt |= not isinstance(raised, ServiceError | StoreError)
        asked, policy = error.retry_after or 0.0, self.kind.retry
        if error.retryable and self.attempt < policy.attempts and asked <= policy.max_delay:
            self.attempt += 1
            return max(asked, min(policy.delay * 2.0 ** (self.attempt - 2), policy.max_delay))
        # An earlier worker's write may have landed, and only a service that could look would know.
        if self.effect.write and (self._is_unconfirmed or (error.retryable and self.is_taken_over)):
            error, self._is_in_doubt = results.unconfirmed(error), True
        in_doubt = self.effect.write and self._is_in_doubt
        return results.failed(self.effect.key, error, reference, self.usage, in_doubt=in_doubt)
