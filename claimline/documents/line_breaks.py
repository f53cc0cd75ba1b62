"""Line breaks within a paragraph of HTML, Markdown or Word."""

from collections.abc import Iterator

from claimline.documents.blocks import ends_with_stop
from claimline.documents.speakers import label_of


def paragraphs_in(text: str) -> Iterator[str]:
    """A break parts a sentence no more than a space does. An empty line, a new speaker or a title's end parts more."""
    lines: list[str] = []
    for line in map(str.strip, text.split("\n")):
        if lines and (not line or _opens_a_turn(lines, line) or _follows_a_title(lines, line)):
            yield " ".join(lines)
            lines = []
        lines += [line] * bool(line)
    if lines:
        yield " ".join(lines)


def _opens_a_turn(lines: list[str], line: str) -> bool:
    return label_of(line) is not None and (ends_with_stop(lines[-1]) or label_of(lines[0]) is not None)


def _follows_a_title(lines: list[str], line: str) -> bool:
    last_word = lines[0].rpartition(" ")[2]
    is_title = len(lines) == 1 and 2 * len(lines[0]) < len(line) and last_word.isalnum() and not last_word.islower()
    return is_title and line[0].isupper() and ends_with_stop(line)
