"""The half-truth paper's baselines: logistic regression and an SVM on mean word vectors."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from claimline.corpora.word_vectors import read_word_vectors
from claimline.inference.models.classifier import Pair
from claimline.inference.models.encoder import Encoder, Vectors

MeanVector = Callable[[str], Vectors]


def from_file(path: Path, texts: Iterable[str]) -> MeanVector:
    vectors = read_word_vectors(path, {word for text in texts for word in _words(text)})
    nothing = np.zeros_like(next(iter(vectors.values())))
    return lambda text: np.mean([vectors[word] for word in _words(text) if word in vectors] or [nothing], axis=0)


def from_encoder(encoder: Encoder) -> MeanVector:
    """The stand-in: the vectors of an encoder's word pieces, before any layer has read them."""
    table = encoder.network.get_input_embeddings().weight.detach().float().cpu().numpy()
    return lambda text: table[encoder.tokenizer.encode(text, verbose=False)].mean(axis=0)


def word_model_predictions(
    mean: MeanVector, training: Sequence[Pair], verdicts: Sequence[str], test: Sequence[Pair]
) -> dict[str, list[str]]:
    known, new = (np.array([np.concatenate(list(map(mean, pair))) for pair in pairs]) for pairs in (training, test))
    models = {"svm": SVC(cache_size=600), "logistic": LogisticRegression(C=0.01, max_iter=1000)}
    return {
        name: make_pipeline(StandardScaler(), model).fit(known, verdicts).predict(new).tolist()
        for name, model in models.items()
    }


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|[^\w\s]", text.lower())
