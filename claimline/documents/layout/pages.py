"""From the words on a page to its lines, in reading order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from claimline.documents.blocks import Place
from claimline.documents.layout.lines import Fragment, Line, with_list_mark_joined
from claimline.documents.superscripts import lowered, raised

# Distances are in ems.
_CELL_GAP, _SPACE, _SAME_LINE, _SHIFT = 0.9, 0.13, 0.6, 0.15
_PROSE_WORDS = 4
_MOST_COLUMNS = 6


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    """From the top."""
    size: float
    bold: bool = False
    after_space: bool = True


class _Run(NamedTuple):
    """Words that were drawn one after the other, side by side."""

    words: list[Word]
    left: float
    right: float
    baseline: float
    size: float


def columns_of(words: Iterable[Word], place: Place) -> list[list[Line]]:
    columns = [_lines(runs, place) for runs in _columns(_runs(words), _MOST_COLUMNS) if runs]
    for lines in columns:
        margin = max(line.right for line in lines)
        for line in lines:
            line.margin = margin
    return columns


def _runs(words: Iterable[Word]) -> list[_Run]:
    groups: list[list[Word]] = []
    for word in words:
        last = groups[-1][-1] if groups else None
        size = max(word.size, last.size if last else 0)
        if last and abs(word.baseline - last.baseline) < _SAME_LINE * size and _gap(last, word) < _CELL_GAP * size:
            groups[-1].append(word)
        else:
            groups.append([word])
    return [_Run(group, group[0].left, group[-1].right, *_main_style(group)) for group in groups]


def _gap(word: Word, following: Word) -> float:
    return abs(following.left - word.right)


def _main_style(words: Sequence[Word]) -> tuple[float, float]:
    """The baseline and size of the text, rather than of its footnote marks or a large initial."""
    lengths = Counter[tuple[float, float]]()
    for word in words:
        lengths[round(word.baseline, 1), word.size] += len(word.text)
    most = max(lengths.values())
    return max((style for style in lengths if 4 * lengths[style] >= most), key=lambda style: (style[1], lengths[style]))


def _columns(runs: list[_Run], most: int) -> Iterator[list[_Run]]:
    """A line that crosses the gutter, such as a title, parts the columns above it from those below."""
    prose = [run for run in runs if len(run.words) >= _PROSE_WORDS]
    edges = Counter(round(run.left) for run in prose)
    gutters = (edge - 2 for edge, _ in edges.most_common(_MOST_COLUMNS))
    gutter = next((each for each in gutters if sum(run.right <= each for run in prose) >= 2), None)
    if gutter is None or most == 1:
        yield runs
        return
    whole: list[_Run] = []
    for band in _bands(runs, gutter):
        left, right = [run for run in band if run.right <= gutter], [run for run in band if run.left >= gutter]
        if _is_prose(left) and _is_prose(right):
            yield whole
            yield from _columns(left, most - 1)
            yield from _columns(right, most - 1)
            whole = []
        else:
            whole += band
    yield whole


def _bands(runs: Iterable[_Run], gutter: float) -> Iterator[list[_Run]]:
    band: list[_Run] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        if run.left < gutter < run.right:
            yield from (band, [run])
            band = []
        else:
            band.append(run)
    yield band


def _is_prose(runs: Sequence[_Run]) -> bool:
    """Unlike the cells of a table, wrapped lines are long, and many start in the middle of a sentence."""
    long = [run for run in runs if len(run.words) >= _PROSE_WORDS]
    wrapped = sum(run.words[0].text[0].islower() for run in long)
    return 2 * len(long) >= len({round(run.baseline) for run in runs}) and wrapped >= max(1, len(long) / 5)


def _lines(runs: Iterable[_Run], place: Place) -> list[Line]:
    rows: list[list[Word]] = []
    main = None
    for run in sorted(runs, key=lambda run: run.baseline):
        if main and run.baseline - main.baseline < 0.52 * max(run.size, main.size):
            rows[-1] += run.words
            main = run if run.size > main.size else main
        else:
            rows.append(list(run.words))
            main = run
    return [_line(sorted(words, key=lambda word: word.left), place) for words in rows]


def _line(words: Sequence[Word], place: Place) -> Line:
    baseline, size = _main_style(words)
    groups = [[words[0]]]
    for word in words[1:]:
        if word.left - groups[-1][-1].right >= _CELL_GAP * size:
            groups.append([])
        groups[-1].append(word)
    fragments = [Fragment(_text(group), group[0].left, group[-1].right) for group in groups]
    return Line(with_list_mark_joined(fragments), baseline, size, place, all(word.bold for word in words))


def _text(words: Sequence[Word]) -> str:
    baseline, size = _main_style(words)
    pieces, last, last_shift = [], None, 0
    for word in words:
        rise, is_small = (baseline - word.baseline) / size, word.size < 0.9 * size
        is_raised = rise > (_SHIFT if is_small else 2 * _SHIFT) and word.size <= size
        shift = 1 if is_raised else -(is_small and rise < -_SHIFT / 2)
        if last and (word.left - last.right > _SPACE * size or (word.after_space and shift == last_shift)):
            pieces.append(" ")
        pieces.append(raised(word.text) if shift > 0 else lowered(word.text) if shift else word.text)
        last, last_shift = word, shift
    return "".join(pieces)
