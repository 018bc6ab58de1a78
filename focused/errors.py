"""Errors that end a command with one line and an exit status, not a traceback."""


class FocusedError(Exception):
    """The run failed."""

    exit_status = 1


class InputError(FocusedError, ValueError):
    """An argument, a setting or a file is wrong."""

    exit_status = 2
