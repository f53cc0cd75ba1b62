"""The one way in which a stored file is brought up to the installed format: step by step, after a backup, at once."""

import shutil
import sys
from collections.abc import Callable, MutableMapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Generic, TypeVar

from claimline.errors import ClaimlineError
from claimline.system.atomic_files import write_if_changed
from claimline.system.digests import file_digest

AFFECTS_RESULTS = False
Content = TypeVar("Content")
Values = MutableMapping[str, Any]


class Migrations(Generic[Content]):
    """The history of one kind of file. Its first step takes format 1 to 2, and so on. A step changes it in place."""

    def __init__(self, *steps: Callable[[Content], object]) -> None:
        self.steps = list(steps)

    @property
    def current(self) -> int:
        return 1 + len(self.steps)

    def steps_from(
        self, found: int, what: object, refusal: type[ClaimlineError] = ClaimlineError
    ) -> Sequence[Callable[[Content], object]]:
        """A file of the user's own is refused as an `InputError`."""
        if found > self.current:
            raise refusal(
                f"{what} has format {found}, and this Claimline reads up to {self.current}. Upgrade Claimline."
            )
        return self.steps[max(found, 1) - 1 :]

    def upgrade(
        self: "Migrations[Values]", values: Values, what: object, refusal: type[ClaimlineError] = ClaimlineError
    ) -> bool:
        """For content that holds its `format`, in memory. Returns whether it was of an earlier one."""
        found = values.get("format")
        steps = self.steps_from(found, what, refusal) if isinstance(found, int) else ()
        for step in steps:
            step(values)
            values["format"] = self.current
        return bool(steps)


def back_up(path: Path, copy: Callable[[Path, Path], object] = shutil.copy2) -> None:
    """Beside the file, and named by its content, so that no backup replaces another."""
    with TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        copy(path, partial := Path(folder, path.name))
        kept = partial.replace(path.with_name(f"{path.name}.{file_digest(partial)[:8]}.old"))
    print(f"Upgrading {path}. A copy of it as it was is in {kept.name}.", file=sys.stderr)


def replace_upgraded(path: Path, text: str) -> None:
    back_up(path)
    write_if_changed(path, text)
