class ClaimlineError(Exception):
    """Work failed. The message gives the cause and the remedy, and is shown without a traceback."""

    exit_code = 1


class InputError(ClaimlineError):
    """A call or an input was refused."""

    exit_code = 2
