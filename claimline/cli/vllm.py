import os
from argparse import Namespace

from claimline.config.params_file import load_params
from claimline.inference.llm.settings import KEY_VARIABLE
from claimline.inference.llm.vllm_server import ENVIRONMENT, installed_python, server_arguments
from claimline.system.environment import set_defaults, switch_off_telemetry


def main(options: Namespace) -> None:
    params = load_params(options.workspace / "params.yaml")
    arguments = server_arguments(params.models.llm, params.llm)
    python = (options.python or installed_python()).absolute()
    python.stat()
    switch_off_telemetry()
    set_defaults(ENVIRONMENT | ({"VLLM_API_KEY": key} if (key := os.environ.get(KEY_VARIABLE)) else {}))
    os.environ["PATH"] = os.pathsep.join([str(python.parent), os.environ.get("PATH", os.defpath)])
    # So that a model's folder is found as the stages find it.
    os.chdir(options.workspace)
    os.execv(python, [python, *arguments, *options.vllm_options])
