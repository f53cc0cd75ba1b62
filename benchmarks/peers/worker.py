"""What the peers' process can be asked."""

from importlib.metadata import version

from benchmarks.answering import answer_lines
from benchmarks.peers.cross_encoders import CrossEncoders
from benchmarks.peers.gguf_file import write_gguf

_LIBRARIES = ("sentence-transformers", "transformers", "torch", "onnxruntime", "openvino")


def main() -> None:
    models = CrossEncoders()
    answer_lines(
        {
            "load": models.load,
            "label": models.label,
            "unload": models.unload,
            "gguf": write_gguf,
            "versions": lambda: {name: version(name) for name in _LIBRARIES},
        }
    )


if __name__ == "__main__":
    main()
