"""sentence-transformers' models, on each of its back ends."""

import platform
import time
from pathlib import Path
from typing import Any

import onnxruntime
import sentence_transformers as st
import torch
from sentence_transformers.sentence_transformer import modules


class SentenceModels:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.loaded: dict[tuple[str, str], Any] = {}

    def run(
        self, task: str, folder: str, max_tokens: int, backend: str, items: list[Any], batch_size: int
    ) -> tuple[list[Any], float]:
        if (task, backend) not in self.loaded:
            self.loaded = {(task, backend): self._load(task, folder, max_tokens, backend)}
        model = self.loaded[task, backend]
        start = time.perf_counter()
        rows = (model.predict if task == "nli" else model.encode)(items, batch_size=batch_size, show_progress_bar=False)
        seconds = time.perf_counter() - start
        if task == "nli":
            return [model.config.id2label[index].lower() for index in rows.argmax(1).tolist()], seconds
        return rows.tolist(), seconds

    def _load(self, task: str, folder: str, max_tokens: int, backend: str) -> Any:
        kind = st.CrossEncoder if task == "nli" else st.SentenceTransformer
        saved = str(self.scratch / task)
        if backend == "torch":
            model = _original(task, folder, max_tokens)
            model.save_pretrained(saved, create_model_card=False)
            return model
        if backend == "torch-bfloat16":
            return _original(task, folder, max_tokens).to(torch.bfloat16)
        if not Path(saved, "onnx", "model.onnx").is_file():
            kind(saved, device="cpu", backend="onnx").save_pretrained(saved, create_model_card=False)
        plain = kind(saved, device="cpu", backend="onnx", model_kwargs={"file_name": "onnx/model.onnx"})
        if backend == "onnx":
            st.export_optimized_onnx_model(plain, "O2", saved, file_suffix=backend)
        else:
            st.export_dynamic_quantized_onnx_model(plain, _instructions(), saved, file_suffix=backend)
        session = onnxruntime.SessionOptions()
        session.intra_op_num_threads = torch.get_num_threads()
        options = {"file_name": f"onnx/model_{backend}.onnx", "session_options": session}
        return kind(saved, device="cpu", backend="onnx", model_kwargs=options | {"provider": "CPUExecutionProvider"})


def _original(task: str, folder: str, max_tokens: int) -> Any:
    if task == "nli":
        return st.CrossEncoder(folder, device="cpu", max_length=max_tokens)
    # Claimline does not fetch the subfolder that describes the pooling.
    body = modules.Transformer(folder, max_seq_length=max_tokens)
    pooling = modules.Pooling(body.auto_model.config.hidden_size, "mean")
    return st.SentenceTransformer(modules=[body, pooling, modules.Normalize()], device="cpu")


def _instructions() -> str:
    if platform.machine() in ("arm64", "aarch64"):
        return "arm64"
    return "avx512_vnni" if torch.cpu.get_capabilities().get("avx512_vnni") else "avx2"
