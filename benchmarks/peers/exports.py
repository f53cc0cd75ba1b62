"""A classifier in the formats of ONNX Runtime and OpenVINO. Each is made once, and kept."""

import shutil
from collections.abc import Callable
from pathlib import Path

import torch
from onnxruntime.quantization import quantize_dynamic
from optimum.exporters.onnx import main_export
from optimum.intel import OVModelForSequenceClassification, OVWeightQuantizationConfig
from transformers import AutoTokenizer

_ONNX_FILE = "model.onnx"


def exported(model: Path, exports: Path, backend: str, numbers: str) -> Path:
    if backend == "onnx":
        plain = _kept(_to_onnx, model, exports / "onnx")
        return _kept(_quantized, plain, exports / "onnx-int8") if numbers == "int8" else plain
    plain = _kept(_to_openvino, model, exports / "openvino")
    return _kept(_compressed, plain, exports / "openvino-int8") if numbers == "int8" else plain


def _kept(make: Callable[[Path, Path], None], source: Path, folder: Path) -> Path:
    """Made under another name, so that one which was interrupted is not taken for whole."""
    if not folder.is_dir():
        unfinished = folder.with_suffix(".partial")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        make(source, unfinished)
        AutoTokenizer.from_pretrained(source).save_pretrained(unfinished)
        unfinished.rename(folder)
    return folder


def _to_onnx(source: Path, target: Path) -> None:
    """ONNX Runtime optimises it as it loads. Optimum's own optimiser takes over a minute even on a small DeBERTa."""
    main_export(str(source), target, "text-classification", library_name="transformers", do_validation=False)


def _quantized(source: Path, target: Path) -> None:
    """Without VNNI, x86 overflows on weights of a full 8 bits."""
    able = torch.cpu.get_capabilities()
    overflows = bool(able.get("avx2")) and not (able.get("avx512_vnni") or able.get("avx_vnni"))
    quantize_dynamic(source / _ONNX_FILE, target / _ONNX_FILE, ["MatMul"], per_channel=True, reduce_range=overflows)
    shutil.copy(source / "config.json", target)


def _to_openvino(source: Path, target: Path) -> None:
    network = OVModelForSequenceClassification.from_pretrained(source, export=True, compile=False, load_in_8bit=False)
    network.save_pretrained(target)


def _compressed(source: Path, target: Path) -> None:
    """Only the weights. OpenVINO then quantises the activations as it runs, which needs no calibration."""
    config = OVWeightQuantizationConfig(bits=8)
    network = OVModelForSequenceClassification.from_pretrained(source, compile=False, quantization_config=config)
    network.save_pretrained(target)
