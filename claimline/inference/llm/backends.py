from collections.abc import Callable
from pathlib import Path

from claimline.inference.llm.interface import Llm
from claimline.inference.llm.local import LocalLlm
from claimline.inference.llm.settings import KEY_VARIABLE, LlmSettings
from claimline.inference.runtime import Runtime


def open_llm(
    name: str, settings: LlmSettings, runtime: Runtime, folder: Callable[[], Path], key_variable: str = KEY_VARIABLE
) -> Llm:
    """`folder` is asked for only when the model runs in this process. A server must answer now."""
    if not settings.served:
        return LocalLlm(folder(), runtime)
    from claimline.inference.llm.served import ServedLlm

    llm = ServedLlm(name, settings, runtime, key_variable)
    llm.require_server()
    return llm
