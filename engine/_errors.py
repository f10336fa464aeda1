"""The errors that turnchart raises on purpose. Each message names the cause, and is fit to show as it is."""


class TurnchartError(Exception):
    """The base of them all."""


class ChartError(TurnchartError):
    """A chart is badly declared."""


class StoreError(TurnchartError):
    """The store cannot be opened, read or written."""


class UnconfirmedError(StoreError):
    """The connection was lost during a commit, which may have landed, or may yet land."""


class ConversationError(TurnchartError):
    """The conversation is missing, or is not this owner's or this chart's."""


class StrandedError(ConversationError):
    """This chart cannot take the stored conversation up. It is left as it is."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"This conversation cannot go on, and was left as it is: {cause}.")
        self.cause = cause


class NewerError(StrandedError):
    """A later chart or turnchart wrote the conversation, as in a rolling deploy. A worker of that version can go on."""


class InputError(TurnchartError):
    """A file or a value from outside cannot be used."""


class ServiceError(TurnchartError):
    """Raised by a service to end its effect as failed.

    `type` selects the message `error.<type>` in the chart's wording. `detail` is for the log; `advice` is shown too.
    """

    def __init__(
        self,
        type: str,
        detail: str = "",
        *,
        retryable: bool = False,
        retry_after: float | None = None,
        advice: str = "",
    ) -> None:
        super().__init__(detail or advice or type)
        self.type = type
        self.detail = detail
        self.retryable = retryable
        self.retry_after = retry_after
        self.advice = advice
