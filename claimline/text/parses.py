"""A sentence's parts of speech, phrases and semantic roles, as a treebank or a parser gives them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

Span = tuple[int, int]
Words = tuple[str, ...]

# As the English Web Treebank cuts words: hyphens, n't and 's stand apart.
_WORD = re.compile(
    r"\d+(?:[.,:]\d+)+|(?:[A-Za-z]\.){2,}|\w+?(?=n['\u2019]t\b)|n['\u2019]t\b|['\u2019](?:s|d|m|ll|re|ve)\b|\w+|\S"
)
_CONTENT_TAGS = ("NN", "JJ", "VB", "CD")


class Role(NamedTuple):
    label: str
    start: int
    end: int


class Parse(NamedTuple):
    """Spans count words, and leave out their end."""

    words: Words
    tags: list[str]
    constituents: list[Span]
    """Those of two words or more."""
    frames: list[list[Role]]
    """One for each verb, in order."""

    def is_content(self, at: int) -> bool:
        """A noun, an adjective, a verb or a number."""
        return self.tags[at].startswith(_CONTENT_TAGS) and any(map(str.isalnum, self.words[at]))


class Parser(Protocol):
    def parse(self, sentences: Sequence[Words], label: str | None = None) -> list[Parse]:
        """Each sentence has at least one word."""


def word_spans(text: str) -> list[Span]:
    """Where each word stands, in characters."""
    return [word.span() for word in _WORD.finditer(text)]


def parse_texts(parser: Parser, texts: Sequence[str], label: str | None = None) -> list[Parse]:
    return parser.parse([tuple(_WORD.findall(text)) for text in texts], label)


def with_roles(text: str, parse: Parse) -> str:
    """Write the frame with the most roles into the text, as in `[ARG0: The city] [V: cut] [ARG1: taxes].`"""
    places = word_spans(text)
    for role in reversed(max(parse.frames, key=len, default=[])):
        start, end = places[role.start][0], places[role.end - 1][1]
        text = f"{text[:start]}[{role.label}: {text[start:end]}]{text[end:]}"
    return text


def as_tags(frame: Sequence[Role], length: int) -> list[str]:
    """B- begins a role, I- goes on with it, and O is outside any."""
    tags = ["O"] * length
    for label, start, end in frame:
        tags[start:end] = [f"B-{label}", *[f"I-{label}"] * (end - start - 1)]
    return tags


def as_roles(tags: Sequence[str]) -> Iterator[Role]:
    for start, tag in enumerate(tags):
        if tag.startswith("B-"):
            end = next((at for at in range(start + 1, len(tags)) if tags[at] != f"I-{tag[2:]}"), len(tags))
            yield Role(tag[2:], start, end)
