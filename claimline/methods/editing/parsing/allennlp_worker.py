"""Runs under AllenNLP's own Python, so it imports nothing of Claimline's. One JSON line in, one JSON line out."""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any


def serve(roles_archive: str, constituents_archive: str) -> None:
    # The libraries print, and only replies may reach the pipe.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    import allennlp_models.structured_prediction  # noqa: F401 - registers the models and their predictors
    from allennlp.data.tokenizers import SpacyTokenizer
    from allennlp.predictors import Predictor

    # The plugins would download NLTK's data.
    labeller = Predictor.from_path(roles_archive, "semantic_role_labeling", import_plugins=False)
    parser = Predictor.from_path(constituents_archive, "constituency_parser", import_plugins=False)
    labeller._tokenizer = parser._tokenizer = SpacyTokenizer(pos_tags=True, split_on_spaces=True)
    for line in sys.stdin:
        batch = [{"sentence": " ".join(words)} for words in json.loads(line)]
        # The parser's predictor prints its trees, and a word that is a bracket would make them unreadable.
        trees = parser._model.forward_on_instances([parser._json_to_instance(each) for each in batch])
        found = zip(labeller.predict_batch_json(batch), trees, strict=True)
        parses = [
            {
                "tags": tree["pos_tags"],
                "constituents": sorted(set(_spans(tree["trees"]))),
                "frames": [verb["tags"] for verb in roles["verbs"]],
            }
            for roles, tree in found
        ]
        print(json.dumps(parses), file=replies, flush=True)


def _spans(tree: Any, start: int = 0) -> Iterator[tuple[int, int]]:
    if len(tree.leaves()) > 1:
        yield start, start + len(tree.leaves())
        for child in tree:
            yield from _spans(child, start)
            start += len(child.leaves())


if __name__ == "__main__":
    serve(*sys.argv[1:])
