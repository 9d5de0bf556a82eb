"""The refusals that any front shows as they are. Each message says what to change."""


class Refusal(Exception):
    """A request that gets no verdict, for a reason that its author can act on."""

    status = 400

    @property
    def is_temporary(self) -> bool:
        """Whether the cause is a limit or a fault of ours, so that the same request will work later."""
        return self.status in (429, 503)


class Question(Refusal):
    """Input that could mean several things. The answer goes in the request's `field`."""

    def __init__(self, message: str, field: str, choices: list[str]) -> None:
        super().__init__(message)
        self.field, self.choices = field, choices


class TooLarge(Refusal):
    """Input past a stated limit."""

    status = 413


class TooMuchWork(Refusal):
    """Input within the size limits that would still keep a worker busy for too long."""

    status = 422

    def __init__(self) -> None:
        super().__init__(
            "This needs more computing time than one request is given. "
            "Try fewer URLs or crawlers, or a file with fewer wildcard rules."
        )
