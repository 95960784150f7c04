"""The errors and warnings that users are meant to read."""


class MingshiError(Exception):
    """Bad input or a bad request. The message is one line: the place, the cause, what to do.

    It names a Python argument as `jobs=`, which the command line turns into its own option.
    """


class MingshiWarning(UserWarning):
    """Input that works, but probably not as its author hopes."""
