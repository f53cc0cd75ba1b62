"""Each reviewer's token. They are kept apart from the reviews, so that restoring those brings no revoked one back."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel

from claimline.errors import ClaimlineError, InputError
from claimline.system.atomic_files import write_if_changed
from claimline.system.digests import digest
from claimline.text.files import read_json

TOKENS = Path("reviews/tokens.json")
LONGEST_NAME = 80


class _Token(BaseModel):
    name: str
    made: str
    digest: str


class _File(BaseModel):
    format: int = 1
    tokens: list[_Token] = []


class Tokens:
    """The file is read for each request, so a change counts at once."""

    def __init__(self, workspace: Path) -> None:
        self._path = workspace / TOKENS

    @property
    def needed(self) -> bool:
        """Still so when the last is revoked, which must not open the server to all."""
        return self._path.exists()

    def made(self) -> dict[str, str]:
        """The day, by the reviewer's name."""
        return {each.name: each.made for each in self._read().tokens}

    def holder_of(self, token: str) -> str | None:
        wanted = digest(token)
        return next((each.name for each in self._read().tokens if secrets.compare_digest(each.digest, wanted)), None)

    def add(self, name: str) -> str:
        name, token = reviewer_name(name), secrets.token_urlsafe()
        with self._changing() as file:
            new = _Token(name=name, made=datetime.now(UTC).date().isoformat(), digest=digest(token))
            file.tokens = [*_without(name, file.tokens), new]
        return token

    def revoke(self, name: str) -> None:
        with self._changing() as file:
            if (rest := _without(reviewer_name(name), file.tokens)) == file.tokens:
                raise InputError(f"{name} has no token. `claimline token list` names those who have one.")
            file.tokens = rest

    def _read(self) -> _File:
        try:
            return read_json(self._path, _File) if self.needed else _File()
        except InputError as error:
            raise ClaimlineError(f"{error} Or delete it, and make the tokens again.") from None

    @contextmanager
    def _changing(self) -> Iterator[_File]:
        self._path.parent.mkdir(exist_ok=True)
        with FileLock(self._path.with_suffix(".lock")):
            yield (file := self._read())
            write_if_changed(self._path, file.model_dump_json(indent=1) + "\n")


def reviewer_name(given: str) -> str:
    name = " ".join(given.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise InputError(f"A reviewer's name has 1 to {LONGEST_NAME} characters, all of them printable.")
    return name


def _without(name: str, tokens: list[_Token]) -> list[_Token]:
    return [each for each in tokens if each.name.casefold() != name.casefold()]
