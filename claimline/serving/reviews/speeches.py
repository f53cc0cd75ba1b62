"""A speech or an article whose claims are a sheet."""

from dataclasses import astuple, dataclass, replace
from itertools import groupby
from typing import Any, Self

from claimline.checking.results import Result
from claimline.checking.scanning.claims import Scan, Spotting
from claimline.checking.scanning.own_text import OwnText
from claimline.documents.content import Content, Kind, Segment
from claimline.errors import InputError
from claimline.records import Document
from claimline.serving.reviews.records import Cell, Origin, Row

MAX_SENTENCES = 5_000


@dataclass(frozen=True)
class Speech:
    """`marks` gives each claim's segment, in the order of the claims. `guessed` holds the claims that may misname."""

    name: str
    segments: list[Segment]
    marks: list[int]
    left_out: list[str]
    guessed: list[str]

    @property
    def own_text(self) -> OwnText:
        return OwnText(self.name, Content("", self.segments))

    def flagged(self, result: Result) -> Result:
        return {**result, "needs_review": True} if result["claim"] in self.guessed else result

    def paragraphs(self) -> list[dict[str, Any]]:
        """Each sentence has the number of its claim, from 0, if it is one."""
        claims = {segment: number for number, segment in enumerate(self.marks)}
        groups = groupby(enumerate(self.segments), lambda each: (each[1].paragraph, each[1].kind, each[1].speaker))
        return [
            {"kind": kind, "speaker": speaker, "sentences": [(each.text, claims.get(at)) for at, each in group]}
            for (_, kind, speaker), group in groups
        ]

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"segments": list(map(astuple, self.segments))}

    @classmethod
    def restored(cls, fields: dict[str, Any]) -> Self:
        segments = [Segment(Kind(kind), *rest) for kind, *rest in fields["segments"]]
        return cls(fields["name"], segments, fields["marks"], fields["left_out"], fields["guessed"])


def read_speech(
    name: str, content: Content, origin: Origin, evidence: list[Document], spot: Spotting
) -> tuple[Speech, list[Row]]:
    """`origin` serves the claims whose speaker the document does not name."""
    if len(content.segments) > MAX_SENTENCES:
        raise InputError(
            f"{name} has {len(content.segments):,} sentences, and the page takes {MAX_SENTENCES:,}. "
            "Split it, or use `claimline scan`."
        )
    scan = Scan(name, content, None, origin.date, origin.speaker)
    if not (spotted := scan.claims(spot)):
        raise InputError(f"{name} has no sentence that seems worth checking. To check one anyway, paste it as a claim.")
    guessed = [each.claim for each in spotted if each.is_guessed]
    speech = Speech(name, content.segments, [each.segment for each in spotted], scan.skipped, guessed)
    documents = speech.own_text.left_out_of(evidence)
    return speech, [
        Row(
            replace(scan.request(each, documents), id=""),
            replace(origin, speaker=each.quoted["speaker"]),
            [Cell("quote", each.quoted["quote"]), Cell("place", each.quoted["place"])],
        )
        for each in spotted
    ]
