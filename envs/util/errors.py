"""The errors that bad input raises."""


class FlorentineError(ValueError):
    """Bad input. The message names the cause, and nothing has changed."""


class IllegalActionError(FlorentineError):
    """An action that does not exist, or that the rules do not allow now."""
