import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import torch
import transformers
from safetensors import SafetensorError

from claimline.errors import ClaimlineError
from claimline.inference.fast.narrowing import narrowed
from claimline.inference.models.files import model_digest
from claimline.inference.runtime import Runtime
from claimline.system.digests import digest
from claimline.system.fingerprints import fingerprint

transformers.logging.disable_progress_bar()


class Model:
    """A Transformers model in a folder. Its weights load on first use, so a cached call never loads them."""

    loader: ClassVar[str]

    def __init__(self, folder: Path, runtime: Runtime) -> None:
        self.folder = folder
        self.runtime = runtime

    @cached_property
    def identity(self) -> str:
        return digest(model_digest(self.folder), fingerprint(type(self).__module__))

    @cached_property
    def tokenizer(self) -> Any:
        return self._load("AutoTokenizer")

    @cached_property
    def network(self) -> Any:
        return self.load_network(self.runtime.weights_dtype).eval()

    def load_network(self, dtype: torch.dtype, **options: Any) -> Any:
        return self._load(self.loader, dtype=dtype, **options).to(self.runtime.device)

    def plain(self, text: str) -> str:
        """Break up anything in a user's text that the tokenizer would take for one of its control tokens."""
        # A tokenizer may normalise first, and so find one that is written in full-width letters.
        if self._control_tokens.search(folded := unicodedata.normalize("NFKC", text)):
            text = folded
        return self._control_tokens.sub(lambda token: f"{token[0][0]} {token[0][1:]}", text)

    def tensors(self, *texts: list[str], **options: Any) -> Any:
        return self.tokenizer(*texts, padding=True, return_tensors="pt", **options).to(self.runtime.device)

    def padded(self, encoded: Any, rows: Sequence[int]) -> Any:
        """Some of the texts that the tokenizer has encoded, as the network takes them."""
        chosen = {name: [values[row] for row in rows] for name, values in encoded.items()}
        return self.tokenizer.pad(chosen, return_tensors="pt").to(self.runtime.device)

    @cached_property
    def _narrowed(self) -> Any:
        return narrowed(self.network)

    @cached_property
    def _control_tokens(self) -> re.Pattern[str]:
        added = [token.content for token in self.tokenizer.added_tokens_decoder.values() if token.special]
        return re.compile("|".join(map(re.escape, sorted({*added, *self.tokenizer.all_special_tokens}))))

    def _load(self, loader: str, **options: Any) -> Any:
        try:
            return getattr(transformers, loader).from_pretrained(self.folder, local_files_only=True, **options)
        except (OSError, ValueError, SafetensorError) as error:
            cause = str(error).strip().splitlines()[0][:200]
            raise ClaimlineError(
                f"The model in {self.folder} does not load: {cause}\n"
                "If its files are damaged, replace them; otherwise name a model of the right kind in params.yaml."
            ) from None
