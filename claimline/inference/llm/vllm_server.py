"""vLLM's server, in an environment of its own, since its pins exclude Prefect's."""

import subprocess
import sys
import venv
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_cache_path

from claimline.errors import ClaimlineError, InputError
from claimline.inference.llm.settings import LlmSettings

REQUIREMENT = "vllm==0.32.0"
ENVIRONMENT = {"VLLM_NO_USAGE_STATS": "1", "VLLM_HOST_IP": "127.0.0.1", "GLOO_SOCKET_IFNAME": "lo"}

# Leaves the rest of the GPU to the stages, which take turns in it.
_GPU_SHARE = "0.45"
# Vicuna's tokenizer comes without a chat template.
_VICUNA_TURNS = (
    "{{ bos_token }}{% for turn in messages %}{% if turn.role == 'user' %}USER: {{ turn.content }} "
    "{% else %}ASSISTANT: {{ turn.content }}{% endif %}{% endfor %}{% if add_generation_prompt %}ASSISTANT:{% endif %}"
)


def server_arguments(model: str, settings: LlmSettings) -> list[str]:
    """For a Python that has vLLM. Options that follow these override them."""
    address = urlsplit(settings.url)
    if settings.backend != "vllm" or address.scheme != "http" or address.hostname not in ("127.0.0.1", "localhost"):
        raise InputError(
            "params.yaml names no vLLM server on this machine. "
            "Set llm.backend to vllm, and llm.url to an address such as http://127.0.0.1:8000/v1."
        )
    name, _, revision = model.partition("@")
    options = {"model": name, "host": "127.0.0.1", "port": address.port or 80, "gpu-memory-utilization": _GPU_SHARE}
    options |= {"revision": revision} if revision else {}
    options |= {"chat-template": _VICUNA_TURNS} if "vicuna" in name.lower() else {}
    return ["-m", "vllm.entrypoints.openai.api_server", *(f"--{key}={value}" for key, value in options.items())]


def installed_python() -> Path:
    """Installs vLLM on first use."""
    folder = user_cache_path("claimline") / REQUIREMENT.replace("==", "-")
    python, installed = folder / "bin" / "python", folder / "installed"
    if not installed.exists():
        print(f"Installing {REQUIREMENT} in {folder}. It takes several GB, and needs Linux and a GPU.", file=sys.stderr)
        venv.create(folder, with_pip=True, symlinks=True)
        if subprocess.run([python, "-m", "pip", "install", REQUIREMENT], stdout=sys.stderr).returncode:
            raise ClaimlineError(f"pip could not install {REQUIREMENT}. Install it yourself, and name its --python.")
        installed.touch()
    return python
