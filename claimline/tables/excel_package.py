"""A workbook's ZIP archive of parts, as the Open Packaging Conventions (ECMA-376, part 2) lay it out.

Elements and relationships are found by their local names, which Excel's strict and transitional formats share.
"""

import io
import posixpath
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple
from urllib.parse import quote, unquote

from lxml import etree

from claimline.errors import InputError
from claimline.text.files import require_within_limit

MAX_HELD_BYTES = 32 << 20

Element = Any

_PIECE = 1 << 16
_CONTENT_TYPES = "[content_types].xml"
_PLAIN = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
_WITH_MACROS = "application/vnd.ms-excel.sheet.macroEnabled.main+xml"
_MACROS = "application/vnd.ms-office.vbaProject"
# An XML parser's error is a SyntaxError, and that of an archive with a password is a RuntimeError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, OverflowError, RuntimeError, SyntaxError, ValueError)


class Relationship(NamedTuple):
    id: str
    kind: str
    part: str


class Package:
    """Parts go by their names in lower case, since case does not tell them apart. `path` only stands in messages."""

    def __init__(self, file: IO[bytes], path: Path) -> None:
        self.path, self._archive = path, zipfile.ZipFile(file)
        require_within_limit(sum(entry.file_size for entry in self._archive.infolist()), f"{path}, unpacked,")
        self._entries = {_part(entry.filename): entry for entry in self._archive.infolist()}
        self.workbook = self.related("", "officeDocument")[0]

    def relationships(self, part: str) -> list[Relationship]:
        if (listing := _relationships_of(part)) not in self._entries:
            return []
        found = (
            Relationship(each.attrib["Id"], each.attrib["Type"].rpartition("/")[2], _part(each.attrib["Target"], part))
            for each in self.parse(listing).iterfind("{*}Relationship")
        )
        return [each for each in found if each.part in self._entries]

    def related(self, part: str, kind: str) -> list[str]:
        return [each.part for each in self.relationships(part) if each.kind == kind]

    def addresses(self, part: str) -> dict[str, str]:
        """What a part's links lead to, by their relationships' ids."""
        listing = _relationships_of(part)
        found = self.parse(listing).iterfind("{*}Relationship") if listing in self._entries else ()
        return {
            each.attrib["Id"]: each.attrib["Target"] for each in found if each.attrib["Type"].endswith("/hyperlink")
        }

    def parse(self, part: str) -> Element:
        self._require_holdable(self._entries[part].file_size, part)
        return etree.fromstring(self._archive.read(self._entries[part]), etree.XMLParser(resolve_entities=False))

    def stream(self, part: str, parent: str, child: str) -> Iterator[Element]:
        """Each `child` of `parent`, which is dropped from the tree when the next has been read."""
        parser, held = etree.XMLPullParser(tag=f"{{*}}{child}", resolve_entities=False), 0
        with self._archive.open(self._entries[part]) as file:
            while piece := file.read(_PIECE):
                self._require_holdable(held := held + len(piece), part)
                parser.feed(piece)
                for _, element in parser.read_events():
                    if (above := element.getparent()) is not None and above.tag.rpartition("}")[2] == parent:
                        while element.getprevious() is not None:
                            del above[0]
                        held = 0
                        yield element
        parser.close()

    def save(self, path: Path, changed: Mapping[str, IO[bytes]], *, macros: bool) -> None:
        """A copy with some parts changed. Excel opens no workbook whose content type disagrees with its suffix."""
        parts = {**changed, **self._retyped(macros)}
        with zipfile.ZipFile(path, "w") as archive:
            for part, entry in self._entries.items():
                if part in parts and parts[part] is None:
                    continue
                copy, content = zipfile.ZipInfo(entry.filename, entry.date_time), parts.get(part)
                copy.compress_type = zipfile.ZIP_DEFLATED
                # The size decides whether the entry needs ZIP64, which some readers of workbooks lack.
                copy.file_size = content.seek(0, io.SEEK_END) if content else entry.file_size
                with content or self._archive.open(entry) as source, archive.open(copy, "w") as target:
                    source.seek(0)
                    shutil.copyfileobj(source, target)

    def _retyped(self, macros: bool) -> dict[str, IO[bytes] | None]:
        """The parts that change, or go, for the workbook to be one with or without macros."""
        types, wanted = self.parse(_CONTENT_TYPES), _WITH_MACROS if macros else _PLAIN
        own = next((each for each in types if _part(each.get("PartName", "")) == self.workbook), None)
        if own is None:
            own = append(types, "Override", PartName=quote(f"/{self.workbook}"))
        if own.get("ContentType") == wanted:
            return {}
        own.set("ContentType", wanted)
        changed: dict[str, IO[bytes] | None] = {}
        for project in () if macros else self.related(self.workbook, "vbaProject"):
            signatures = (each.part for each in self.relationships(project))
            changed |= dict.fromkeys([project, _relationships_of(project), *signatures])
            types[:] = [each for each in types if not each.get("ContentType", "").startswith(_MACROS)]
            links = self.parse(listing := _relationships_of(self.workbook))
            links[:] = [each for each in links if not each.get("Type", "").endswith("/vbaProject")]
            changed[listing] = serialized(links)
        return changed | {_CONTENT_TYPES: serialized(types)}

    def _require_holdable(self, size: int, part: str) -> None:
        if size > MAX_HELD_BYTES:
            raise InputError(
                f"{self.path}: one row, or the formatting, in {part} is larger than the limit of "
                f"{MAX_HELD_BYTES >> 20} MiB. Copy the table's values into a new workbook."
            )


@contextmanager
def damage_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise InputError(
            f"{path} is damaged, has a password, or is not an Excel workbook. "
            "Open it, and save it as an Excel Workbook (.xlsx) with no password."
        ) from None


def append(parent: Element, local_name: str, /, **attributes: str) -> Element:
    """A new last child, in its parent's namespace."""
    return etree.SubElement(parent, parent.tag[: parent.tag.find("}") + 1] + local_name, attributes)


def serialized(root: Element) -> io.BytesIO:
    return io.BytesIO(etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True))


def _part(target: str, base: str = "") -> str:
    path = posixpath.join("/", posixpath.dirname(base), unquote(target).replace("\\", "/"))
    return posixpath.normpath(path).lstrip("/").lower()


def _relationships_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
