from collections.abc import Callable
from pathlib import Path

from claimline.inference.llm import Llm
from claimline.inference.llm_settings import KEY_VARIABLE, LlmSettings
from claimline.inference.local_llm import LocalLlm
from claimline.inference.runtime import Runtime


def open_llm(
    name: str, settings: LlmSettings, runtime: Runtime, folder: Callable[[], Path], key_variable: str = KEY_VARIABLE
) -> Llm:
    """`folder` is asked for only when the model runs in this process. A server must answer now."""
    if not settings.served:
        return LocalLlm(folder(), runtime)
    from claimline.inference.served_llm import ServedLlm

    llm = ServedLlm(name, settings, runtime, key_variable)
    llm.require_server()
    return llm
