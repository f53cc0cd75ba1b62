"""From what a reviewer types or uploads to documents and requests."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from claimline.checking.results import Result, completed
from claimline.checking.scanning.own_text import OwnText
from claimline.documents.content import Content
from claimline.documents.places import BREAK, PlacedDocument, PlacedText, with_places
from claimline.documents.reader import read_upload
from claimline.errors import InputError
from claimline.records import Document
from claimline.serving.page_bodies import Given, PastedClaim, PastedSpeech
from claimline.serving.reviews.origins import address_in, day_in
from claimline.serving.reviews.records import Checked, Origin, Row
from claimline.serving.reviews.speeches import Speech
from claimline.serving.source_view import whatever_spacing
from claimline.text.requests import Request, single_request
from claimline.text.sentences import split_sentences


@dataclass(frozen=True)
class LeftOut:
    """What a further check does not read: the speech that holds the claim, and the passages beside the point."""

    aside: Sequence[Document]
    speech: OwnText | None = None

    def left_out_of(self, documents: Iterable[Document]) -> list[Document]:
        """A document is parted where a passage is taken out, so that its neighbours are not read as adjacent."""
        kept = self.speech.left_out_of(documents) if self.speech else list(documents)
        for passage in self.aside:
            kept = [part for each in kept for part in _parted(each, passage)]
        return kept


def pasted_row(body: PastedClaim) -> Row:
    origin, documents = origin_in(body), documents_in(body.sources)
    request = single_request(body.claim.strip(), None, origin.date)
    if request.error:
        raise InputError(request.error)
    require_within_limits(documents)
    return Row(replace(request, id="", documents=documents), origin)


def further_check(
    before: Checked, sources: Sequence[Given], speech: Speech | None
) -> tuple[Request, list[Document], LeftOut]:
    """Its request, the documents that it adds, and what it must not read of any that are found."""
    if before.asked.error:
        raise InputError("This row cannot be checked. Correct it and upload it again.")
    added = documents_in(sources, beside=[*before.asked.documents, *before.documents])
    require_within_limits(documents := [*before.asked.documents, *added])
    left_out = LeftOut(before.work.aside, speech.own_text if speech else None)
    return replace(before.asked, documents=left_out.left_out_of(documents)), added, left_out


def renumbered(result: Result, before: Checked) -> Result:
    """The model counts sentences from the start of each piece of a parted text, and a reader from that of the whole."""
    parted = {each.source for each in before.work.aside}
    texts = [each for each in before.asked.documents if each.source in parted and not isinstance(each, PlacedDocument)]
    return completed(with_places(result, list(map(_numbered, texts))))


def origin_in(body: PastedClaim | PastedSpeech) -> Origin:
    origin = Origin(body.speaker.strip() or None, day_in(body.date), address_in(body.url))
    if body.date.strip() and not origin.date:
        raise InputError(f'"{body.date}" is not a whole date. Write it as 2024-03-31.')
    if body.url.strip() and not origin.url:
        raise InputError("The address must begin with http:// or https://, and have no space.")
    return origin


def documents_in(sources: Sequence[Given], beside: Sequence[Document] = ()) -> list[Document]:
    """Each source gets a name that no other has, nor one of those `beside` which it will be read."""
    documents: list[Document] = []
    for given in sources:
        taken = {each.source.split(", page ")[0] for each in (*beside, *documents)}
        name = next(each for each in _names(given.name.strip()) if each not in taken)
        if given.file is not None:
            documents += content_of(given).documents(name)
        elif given.text.strip():
            documents.append(Document(name, given.text))
        elif given.name.strip():
            raise InputError(f'The source "{given.name}" has no text. Paste its text, or remove it.')
    return documents


def require_within_limits(documents: Sequence[Document]) -> None:
    single_request("It was said.", [each.text for each in documents])


def content_of(given: Given) -> Content:
    if given.file is None:
        if not given.text.strip():
            raise InputError("Paste the speech or article, or choose its file.")
        return read_upload(given.text.encode(), "pasted.txt")
    try:
        file = base64.b64decode(given.file, validate=True)
    except ValueError:
        raise InputError(f"{given.name} did not arrive whole. Choose the file again.") from None
    return read_upload(file, given.name)


def _names(given: str) -> Iterator[str]:
    yield from filter(None, [given])
    yield from (f"{given} ({number + 1})" if given else f"document {number}" for number in count(1))


def _numbered(document: Document) -> PlacedDocument:
    sentences = enumerate(split_sentences(document.text), 1)
    return PlacedDocument(document.source, (PlacedText(text, f"sentence {number}") for number, text in sentences))


def _parted(document: Document, passage: Document) -> list[Document]:
    if document.source != passage.source:
        return [document]
    cuts = [edge for match in whatever_spacing(passage.text).finditer(document.text) for edge in match.span()]
    stretches = zip([0, *cuts[1::2]], [*cuts[::2], len(document.text)], strict=True)
    return [_stretch(document, start, end) for start, end in stretches if document.text[start:end].strip()]


def _stretch(document: Document, start: int, end: int) -> Document:
    if not isinstance(document, PlacedDocument):
        return Document(document.source, document.text[start:end].strip())
    texts, first = document.text[start:end].split(BREAK), document.text.count(BREAK, 0, start)
    lines = (PlacedText(text.strip(), line.place) for text, line in zip(texts, document.lines[first:], strict=False))
    return PlacedDocument(document.source, (line for line in lines if line.text))
