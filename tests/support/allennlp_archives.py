"""Trains small AllenNLP archives. Runs under AllenNLP's Python: allennlp_archives.py PARSES.json FOLDER EPOCHS"""

import json
import sys
from pathlib import Path

from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.data import DatasetReader, Token
from allennlp_models.structured_prediction import PennTreeBankConstituencySpanDatasetReader, SrlReader
from nltk import Tree


@DatasetReader.register("srl", exist_ok=True)
class Frames(SrlReader):
    """Under the real reader's name, so that the archive loads with that one."""

    def _read(self, path):
        for words, _, _, frames in json.loads(Path(path).read_text()):
            for tags in frames:
                yield self.text_to_instance(list(map(Token, words)), [int(tag == "B-V") for tag in tags], tags)


@DatasetReader.register("ptb_trees", exist_ok=True)
class Trees(PennTreeBankConstituencySpanDatasetReader):
    def _read(self, path):
        for words, tags, spans, _ in json.loads(Path(path).read_text()):
            if 1 < len(words) <= 25:
                nodes = [(at, Tree(tag, [word])) for at, (word, tag) in enumerate(zip(words, tags, strict=True))]
                for start, end in sorted({*map(tuple, spans), (0, len(words))}, key=lambda span: span[1] - span[0]):
                    inside = Tree("X", [node for at, node in nodes if start <= at < end])
                    nodes = sorted([(start, inside), *(each for each in nodes if not start <= each[0] < end)])
                yield self.text_to_instance(words, tags, nodes[0][1])


def main(parses, folder, epochs):
    embedder = {"token_embedders": {"tokens": {"type": "embedding", "embedding_dim": 48}}}
    encoder = {"type": "lstm", "input_size": 64, "hidden_size": 48, "bidirectional": True}
    models = {
        "srl": {"type": "srl", "binary_feature_dim": 16, "ignore_span_metric": True},
        "ptb_trees": {
            "type": "constituency_parser",
            "pos_tag_embedding": {"embedding_dim": 16, "vocab_namespace": "pos"},
            "span_extractor": {"type": "bidirectional_endpoint", "input_dim": 96},
            "feedforward": {"input_dim": 96, "num_layers": 1, "hidden_dims": 48, "activations": "relu"},
            "evalb_directory_path": None,
        },
    }
    for reader, model in models.items():
        batches = {"type": "bucket", "batch_size": 16, "sorting_keys": ["tokens"]}
        settings = {
            "dataset_reader": {"type": reader},
            "train_data_path": parses,
            "vocabulary": {"min_count": {"tokens": 2}},
            "model": {**model, "text_field_embedder": embedder, "encoder": encoder},
            "data_loader": {"batch_sampler": batches},
            "trainer": {"num_epochs": int(epochs), "optimizer": {"type": "adam", "lr": 0.01}, "cuda_device": -1},
        }
        train_model(Params(json.loads(json.dumps(settings))), Path(folder) / reader)


if __name__ == "__main__":
    main(*sys.argv[1:])
