"""Where fact-checks come from: tables, and schema.org ClaimReview in JSON-LD."""

import datetime
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from claimline.errors import InputError
from claimline.tables.files import SUFFIXES as TABLE_SUFFIXES
from claimline.tables.files import stream_table
from claimline.tables.rows import Source, as_text
from claimline.text.files import JSON_FORM, LINES_FORM, column_name, decode, invalid_json, reading

MAX_FACT_CHECKS = 500_000
MAX_FILE_BYTES = 256 << 20
MAX_FIELD_CHARACTERS = 10_000
SUFFIXES = (*TABLE_SUFFIXES, ".jsonld")

_CLAIM = "claimReviewed"


class FactCheck(NamedTuple):
    id: str
    claim: str
    title: str | None = None
    rating: str | None = None
    url: str | None = None
    date: str | None = None


class FactChecks(Protocol):
    @property
    def path(self) -> Path: ...

    def stamp(self) -> str | None:
        """Quick to get, and different after any change. None if there are no fact-checks."""

    def read(self) -> Iterable[FactCheck]: ...


@dataclass(frozen=True)
class FactCheckFiles:
    """One file, or those in a folder at any depth."""

    path: Path

    def stamp(self) -> str:
        stamps = []
        for file in self._files():
            with reading(file):
                found = file.stat()
            if found.st_size > MAX_FILE_BYTES:
                raise InputError(f"{file} is larger than the limit of {MAX_FILE_BYTES >> 20} MiB. Split it.")
            stamps.append((str(file), found.st_size, found.st_mtime_ns, found.st_ctime_ns))
        return json.dumps(stamps)

    def read(self) -> Iterator[FactCheck]:
        for count, check in enumerate((check for file in self._files() for check in _read(file)), 1):
            if count > MAX_FACT_CHECKS:
                raise InputError(f"{self.path} has more than the limit of {MAX_FACT_CHECKS:,} fact-checks. Split it.")
            yield check

    def _files(self) -> list[Path]:
        files = [self.path]
        if self.path.is_dir():
            # A folder's text files are notes more often than tables, and Excel's lock files start with ~$.
            files = sorted(
                file
                for file in self.path.rglob("*")
                if file.is_file() and file.suffix.lower() != ".txt" and not file.name.startswith((".", "~$"))
            )
        elif not self.path.is_file():
            raise InputError(f"{self.path} is not a file or a folder. Give --checked your earlier fact-checks.")
        if readable := [file for file in files if file.suffix.lower() in SUFFIXES]:
            return readable
        raise InputError(f"{self.path} holds no table and no ClaimReview. Name one of {', '.join(SUFFIXES)}.")


def _read(file: Path) -> Iterator[FactCheck]:
    suffix = file.suffix.lower()
    if suffix in (".json", ".jsonld", ".jsonl", ".ndjson"):
        with reading(file):
            text = decode(file.read_bytes())
        if suffix == ".jsonld" or f'"{_CLAIM}"' in text:
            return _claim_reviews(file, text)
    return _rows(file)


def _rows(file: Path) -> Iterator[FactCheck]:
    for place, (number, record, error) in enumerate(stream_table(Source(file, ("claim",), FactCheck._fields)), 1):
        if error:
            raise InputError(f"{file}, row {number}: {error}")
        cells = {column_name(name): cell for name, cell in record.items()}
        yield _fact_check(cells, place, f"{file}, row {number}")


def _claim_reviews(file: Path, text: str) -> Iterator[FactCheck]:
    if file.suffix.lower() in (".json", ".jsonld"):
        content = _parsed(text, str(file), JSON_FORM)
    else:
        lines = enumerate(text.split("\n"), 1)
        content = [_parsed(line, f"{file}, row {row}", LINES_FORM) for row, line in lines if line.strip()]
    place = 0
    for place, review in enumerate(_reviews_in(content), 1):
        rating = _first(review.get("reviewRating"))
        rating = rating if isinstance(rating, dict) else {"name": rating}
        url = _literal(review.get("url"))
        cells = {
            "id": _literal(review.get("identifier")) or review.get("@id") or url,
            "claim": _literal(review[_CLAIM]),
            "title": _literal(review.get("headline") or review.get("name")),
            "rating": _literal(rating.get("alternateName") or rating.get("name") or rating.get("ratingValue")),
            "url": url,
            "date": _literal(review.get("datePublished")),
        }
        yield _fact_check(cells, place, f"{file}, ClaimReview {place}")
    if not place:
        raise InputError(f"{file} holds no ClaimReview with a {_CLAIM}. Check that it is the right file.")


def _parsed(text: str, where: str, form: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{where}: {invalid_json(error.msg, error.pos, form)}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{where} is nested too deeply, or has an endless number. Check the file.") from None


def _reviews_in(content: Any) -> Iterator[dict[str, Any]]:
    """In the file's order, in whatever lists, graphs and feeds they stand. A feed may hold some with no claim."""
    waiting = [content]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting += reversed(node)
        elif isinstance(node, dict) and _cell(_literal(node.get(_CLAIM))):
            yield node
        elif isinstance(node, dict):
            waiting += (value for name, value in reversed(node.items()) if name != "@context")


def _first(value: Any) -> Any:
    return next(iter(value), None) if isinstance(value, list) else value


def _literal(value: Any) -> Any:
    """JSON-LD may give any value as a list, or as an object with its language."""
    value = _first(value)
    if isinstance(value, dict):
        value = next((value[name] for name in ("@value", "value", "text", "@id") if name in value), None)
    return None if isinstance(value, dict | list) else value


def _fact_check(cells: dict[str, Any], place: int, where: str) -> FactCheck:
    fields = {name: _cell(cells.get(name)) for name in FactCheck._fields}
    if not fields["claim"]:
        raise InputError(f"{where}: the claim is blank. Give the claim that was checked, or remove the row.")
    for name, text in fields.items():
        if len(text) > MAX_FIELD_CHARACTERS:
            raise InputError(f"{where}: the {name} is over the limit of {MAX_FIELD_CHARACTERS:,} characters. Cut it.")
    own_id, claim, *others = fields.values()
    return FactCheck(own_id or str(place), claim, *(text or None for text in others))


def _cell(value: object) -> str:
    """A workbook gives a day as its midnight, and a whole number as a float."""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return as_text(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
