"""Word vectors in GloVe's text format: a word and its numbers on each line."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from claimline.corpora.support.corpus import Corpus
from claimline.errors import InputError


def vector_file(folder: Path) -> Path | None:
    paths = CORPUS.files_in(folder)
    if len(paths) > 1:
        raise InputError(f"{folder} holds {len(paths)} files of word vectors. Leave only the one to use.")
    return paths[0] if paths else None


def read_word_vectors(path: Path, wanted: Collection[str]) -> dict[str, NDArray[np.float32]]:
    """A line at a time, since the published files take several GB."""
    words, vectors, width = {word.encode(): word for word in wanted}, {}, 0
    with path.open("rb") as file:
        for row, line in enumerate(file, 1):
            word, *cells = line.split() or [b""]
            # word2vec's files begin with two counts, and a few of GloVe's words hold a space.
            width = width or (len(cells) if len(cells) > 1 else 0)
            if word in words and 0 < width >= len(cells):
                try:
                    vectors[words[word]] = np.array(list(map(float, cells)), np.float32).reshape(width)
                except ValueError:
                    raise InputError(
                        f"{path}, row {row}: expected a word and {width} numbers. Replace the file with a whole copy."
                    ) from None
    if not vectors:
        raise InputError(f"{path} has a vector for none of the claims' words. Give an English file in GloVe's format.")
    return vectors


CORPUS = Corpus(
    title="GloVe",
    credit="Pennington et al., 2014",
    terms="see its release",
    trains=[],
    files=["*.txt", "*.vec"],
    obtain="Take one file, such as glove.6B.300d.txt, from https://nlp.stanford.edu/projects/glove/",
)
