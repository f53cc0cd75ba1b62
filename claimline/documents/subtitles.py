"""SubRip and WebVTT, with their cues joined into sentences."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import unescape
from typing import NamedTuple

import webvtt
from webvtt.errors import MalformedCaptionError, MalformedFileError

from claimline.documents.blocks import Paragraph, Place, ends_with_stop
from claimline.documents.content import Content, Unreadable, has_words
from claimline.documents.plain import decoded
from claimline.documents.segments import content_of
from claimline.documents.speakers import label_of

_TIMING = re.compile(r"^[ \t]*\d[\d:.,]* *--?>", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,100})? ([^<>]{1,100})>")
_MARKUP = re.compile(
    r"<(s|rt)>[^<>]*</\1>|</?(?:[ibuscv]|font|lang|ruby|rt)(?:[. ][^<>]{0,200})?>|<[\d:.]{5,15}>|\{\\[^{}]{0,100}\}",
    re.IGNORECASE,
)
_SOUND = re.compile(
    r"\[[^\[\]]{1,60}\]|\((?:[A-Z ]{3,60}|(?i:applause|laugh\w*|music|cheer\w*|inaudible|crosstalk))\)|[♪♫]"
)
_OTHER_VOICE = re.compile(r">>+ ?|[-\u2013](?![\d-]) ?")
_ELLIPSIS = ("...", "…")
_PAUSE_SECONDS = 5
_UNPUNCTUATED_WORDS = 30


class _Utterance(NamedTuple):
    text: str
    start: int
    end: int
    """In seconds."""
    speaker: str | None
    opens_turn: bool


def read_subrip(content: bytes) -> Content:
    return _read(decoded(content), "srt", "SubRip")


def read_webvtt(content: bytes) -> Content:
    return _read(decoded(content), "vtt", "WebVTT")


def _read(text: str, suffix: str, name: str) -> Content:
    text = "\n".join(" ".join(line.split()) for line in re.split(r"\r\n?|\n", text.strip()))
    try:
        cues = webvtt.from_buffer(io.StringIO(text), format=suffix).captions
    except (MalformedCaptionError, MalformedFileError):
        raise Unreadable(f"it is not in the {name} format. Save it as that, or as .txt") from None
    lost = len(_TIMING.findall(text)) - len(cues)
    left_out = f"is read without {lost:,} of its cues, which are empty or malformed. Save it again as {name}"
    content = content_of(list(_paragraphs(list(_utterances(cues)))), labelled_speakers=False)
    return replace(content, left_out=(left_out,) * (lost > 0))


def _utterances(cues: Iterable[webvtt.Caption]) -> Iterator[_Utterance]:
    """A speaker holds until another is named, or until a dash or >> says that somebody else speaks."""
    speaker, shown, shown_until = None, list[str](), 0
    for cue in cues:
        lines = [line for line in cue.lines if line.strip()]
        plain = [_MARKUP.sub("", line).strip() for line in lines]
        # Roll-up captions repeat the last lines of the cue before them.
        rolls = cue.start_in_seconds <= shown_until
        repeated = max((count for count in (1, 2, 3) if rolls and plain[:count] == shown[-count:]), default=0)
        shown, shown_until = plain, cue.end_in_seconds
        for line in lines[repeated:]:
            first, *voiced = _VOICE.split(line)
            for voice, text in [(None, first), *zip(voiced[::2], voiced[1::2], strict=True)]:
                text = " ".join(unescape(_MARKUP.sub("", text)).split())
                if other := _OTHER_VOICE.match(text):
                    text = text[other.end() :]
                label = None if voice else label_of(text)
                if label and (label.name.isupper() or not text[label.end :][:1].islower()):
                    voice, text = label.name, text[label.end :]
                named = unescape(voice).strip() if voice else None if other else speaker
                opens_turn, speaker = named != speaker or bool(other), named
                text = " ".join(_SOUND.sub("", text).split())
                if has_words(text) or opens_turn:
                    yield _Utterance(text, cue.start_in_seconds, cue.end_in_seconds, speaker, opens_turn)


def _paragraphs(utterances: Sequence[_Utterance]) -> Iterator[Paragraph]:
    """Automatic captions have no full stops, so they are cut at a cue's end, once there are words enough."""
    is_punctuated = 20 * sum(ends_with_stop(each.text) for each in utterances) >= len(utterances)
    turn: list[_Utterance] = []
    words = 0
    for each in utterances:
        pauses = turn and each.start - turn[-1].end > _PAUSE_SECONDS and ends_with_stop(turn[-1].text)
        if turn and (each.opens_turn or pauses or (words >= _UNPUNCTUATED_WORDS and not is_punctuated)):
            yield _paragraph(turn)
            turn, words = [], 0
        if each.text:
            turn.append(each)
            words += len(each.text.split())
    if turn:
        yield _paragraph(turn)


def _paragraph(turn: Sequence[_Utterance]) -> Paragraph:
    texts = [each.text for each in turn]
    for at in range(1, len(texts)):
        # An ellipsis shows that the sentence goes on in the next cue.
        if texts[at].startswith(_ELLIPSIS) or (texts[at - 1].endswith(_ELLIPSIS) and texts[at][:1].islower()):
            texts[at - 1] = texts[at - 1].removesuffix("...").removesuffix("…").rstrip()
            texts[at] = texts[at].lstrip(".… ")
    places, offset = [], 0
    for text, each in zip(texts, turn, strict=True):
        places.append((offset, Place(f"{each.start // 3600:02}:{each.start // 60 % 60:02}:{each.start % 60:02}")))
        offset += len(text) + 1
    return Paragraph(" ".join(texts), places=places, speaker=turn[0].speaker)
