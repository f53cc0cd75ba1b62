"""sentence-transformers' CrossEncoder, on one of its back ends at a time."""

import gc
import time
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from sentence_transformers import CrossEncoder

from benchmarks.peers.exports import exported


class CrossEncoders:
    def __init__(self) -> None:
        self._model: Any = None

    def load(self, folder: str, exports: str, max_tokens: int, backend: str, numbers: str) -> None:
        source = folder if backend == "torch" else str(exported(Path(folder), Path(exports), backend, numbers))
        options = _options(backend, numbers)
        self._model = CrossEncoder(source, device="cpu", backend=backend, max_length=max_tokens, model_kwargs=options)
        # As Claimline does.
        self._model.tokenizer.truncation_side = "left"

    def label(self, pairs: list[list[str]], batch_size: int) -> tuple[list[str], float]:
        """A batch a call, since `predict` would sort them again by their characters, and so pad them more."""
        batches = [pairs[start : start + batch_size] for start in range(0, len(pairs), batch_size)]
        start = time.perf_counter()
        scores = [self._model.predict(batch, batch_size=batch_size, show_progress_bar=False) for batch in batches]
        seconds, names = time.perf_counter() - start, self._model.config.id2label
        return [names[index].lower() for rows in scores for index in rows.argmax(1).tolist()], seconds

    def unload(self) -> None:
        self._model = None
        gc.collect()


def _options(backend: str, numbers: str) -> dict[str, Any]:
    if backend == "torch":
        return {"dtype": getattr(torch, numbers)}
    if backend == "onnx":
        session = onnxruntime.SessionOptions()
        session.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
        session.intra_op_num_threads = torch.get_num_threads()
        return {"session_options": session, "provider": "CPUExecutionProvider"}
    # Otherwise it keeps to one thread a physical core, whatever number it is given.
    config = {"INFERENCE_NUM_THREADS": str(torch.get_num_threads()), "ENABLE_HYPER_THREADING": "YES"}
    hints = {"float32": {"INFERENCE_PRECISION_HINT": "f32"}, "bfloat16": {"INFERENCE_PRECISION_HINT": "bf16"}}
    return {"ov_config": config | hints.get(numbers, {})}
