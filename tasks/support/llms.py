from claimline.inference.llm.backends import open_llm
from claimline.inference.llm.interface import Llm
from claimline.inference.llm.settings import LlmSettings, key_variable_of
from claimline.inference.runtime import Runtime
from claimline.tasks.support.models import pretrained
from claimline.tasks.support.stage import Stage


def llm_of(stage: Stage, role: str, runtime: Runtime) -> Llm:
    """`role` names both the model, under `models`, and its back end's section."""
    name, settings = stage.value(f"models.{role}"), stage.settings(LlmSettings, role)
    return open_llm(name, settings, runtime, lambda: pretrained(stage, role), key_variable_of(role))
