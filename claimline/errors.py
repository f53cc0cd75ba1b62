from collections.abc import Iterator
from contextlib import contextmanager


class ClaimlineError(Exception):
    """Work failed. The message gives the cause and the remedy, and is shown without a traceback."""

    exit_code = 1


class InputError(ClaimlineError):
    """A call or an input was refused."""

    exit_code = 2


@contextmanager
def explained() -> Iterator[None]:
    """A full disk or a missing permission is no fault of the code, so it gets a message too."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        if error.errno is None:
            raise
        place = f"{error.filename}: " if error.filename else ""
        raise ClaimlineError(f"{place}{error.strerror}. Check the path, its permissions and the free space.") from None
