from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from claimline.settings import Settings


def key_variable_of(role: str) -> str:
    return f"CLAIMLINE_{role.upper()}_KEY"


KEY_VARIABLE = key_variable_of("llm")


class LlmSettings(Settings):
    backend: Literal["transformers", "vllm", "openai"] = "transformers"
    """`transformers` runs in process. `vllm` calls a vLLM server, and `openai` any other with OpenAI's interface."""
    url: str = "http://127.0.0.1:8000/v1"
    """The server's address. Its key, if it needs one, goes in the variable CLAIMLINE_LLM_KEY."""
    concurrency: int = Field(8, ge=1, le=512)
    """The most requests under way at once."""
    timeout: float = Field(120, gt=0)
    """Seconds that one request may take."""
    retries: int = Field(4, ge=0, le=10)
    """Further tries, with growing pauses, after a lost connection, a timeout, or HTTP 429 or 5xx."""

    @property
    def served(self) -> bool:
        return self.backend != "transformers"

    @field_validator("url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it must be an address such as http://127.0.0.1:8000/v1")
        if "@" in parts.netloc or parts.query:
            raise ValueError(f"it must hold no password or query: put the key in {KEY_VARIABLE}")
        return url
