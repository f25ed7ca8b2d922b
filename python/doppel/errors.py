"""The exceptions and the warning. Their text is doppel's own message."""


class DoppelError(Exception):
    """Something went wrong while doppel ran."""


class InputError(DoppelError, ValueError):
    """doppel refused an option or an input."""


class NotInstalledError(DoppelError):
    """The doppel program was not found."""


class ServerError(DoppelError):
    """`doppel serve` refused a request."""

    def __init__(self, message: str, status: int = 0, index: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """The HTTP status code."""
        self.index = index
        """Which of the request's rows or decisions was refused, from 0."""


class DoppelWarning(UserWarning):
    """A row was rejected, or the result looks doubtful."""
