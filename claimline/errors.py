import re
from collections.abc import Iterator
from contextlib import contextmanager

AFFECTS_RESULTS = False
# SQLite, safetensors and PyTorch each report a full disk by an error of their own.
_FULL_DISK = re.compile(r"No space left on device|disk is full|Disk quota exceeded|PytorchStreamWriter failed writing")
FULL_DISK = "The disk is full. Free some space, for instance with `claimline prune`, and run again to resume."


class ClaimlineError(Exception):
    """Work failed. The message gives the cause and the remedy, and is shown without a traceback."""

    exit_code = 1


class InputError(ClaimlineError):
    """A call or an input was refused."""

    exit_code = 2


class TransientError(ClaimlineError):
    """A server is away or the workspace is busy, so the same call may well succeed later."""


def is_full_disk(error: BaseException | None) -> bool:
    return error is not None and bool(_FULL_DISK.search(str(error)) or is_full_disk(error.__context__))


@contextmanager
def explained() -> Iterator[None]:
    """A full disk or a missing permission is no fault of the code, so it gets a message too."""
    try:
        yield
    except (BrokenPipeError, ClaimlineError):
        raise
    except Exception as error:
        if is_full_disk(error):
            raise ClaimlineError(FULL_DISK) from None
        if not isinstance(error, OSError) or error.errno is None:
            raise
        place = f"{error.filename}: " if error.filename else ""
        raise ClaimlineError(f"{place}{error.strerror}. Check the path, its permissions and the free space.") from None
