"""Parts of speech and flat phrases, by TextBlob's lexicon and rules: a stand-in for a constituency parser."""

import re
from dataclasses import dataclass
from itertools import groupby

from textblob.en import parser

Span = tuple[int, int]

_TOKEN = re.compile(r"[$€£]?\d+(?:[.,]\d+)*%?(?![\w-])|(?:[A-Z]\.){2,}|\w+(?:['\u2019-]\w+)*|\S")
_CONTENT_TAGS = ("NN", "JJ", "VB", "CD")


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    text: str
    tag: str

    @property
    def is_content(self) -> bool:
        """A noun, an adjective, a verb or a number."""
        return self.tag.startswith(_CONTENT_TAGS) and any(map(str.isalnum, self.text))


@dataclass(frozen=True)
class Phrase:
    kind: str
    """NP, VP, PP, ADJP or ADVP, or O for a word outside any."""
    words: list[Word]

    @property
    def span(self) -> Span:
        return self.words[0].start, self.words[-1].end


def parse(text: str) -> list[Phrase]:
    tokens = list(_TOKEN.finditer(text))
    phrases: list[Phrase] = []
    tagged = parser.find_chunks(parser.find_tags([token[0] for token in tokens])) if tokens else []
    for token, (_, tag, chunk, *_) in zip(tokens, tagged, strict=True):
        word = Word(token.start(), token.end(), token[0], "CD" if re.match(r"[$€£]?\d", token[0]) else tag)
        if chunk.startswith("I-") and phrases:
            phrases[-1].words.append(word)
        else:
            phrases.append(Phrase(chunk.split("-")[-1], [word]))
    return phrases


def segments(text: str) -> list[Span]:
    """Each phrase from its first content word to its last, and each number on its own."""
    spans = []
    for phrase in parse(text):
        if content := [word for word in phrase.words if word.is_content]:
            spans.append((content[0].start, content[-1].end))
        for is_number, run in groupby(phrase.words, key=lambda word: word.tag == "CD"):
            if is_number and (words := list(run)):
                spans.append((words[0].start, words[-1].end))
    return list(dict.fromkeys(spans))
