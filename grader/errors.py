"""The one error that users see. A student's mistake is never an exception: it is a finding."""


class UsageError(Exception):
    """A wrong call, rubric, file or machine. The message names the cause; the command exits with status 2."""
