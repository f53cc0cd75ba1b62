"""The command line. Each command's module is imported only when it is called."""

import io
import os
import signal
import sys
import warnings
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from claimline.cli.check_options import add_check_options
from claimline.cli.operating_options import add_dask_option, add_operating_commands
from claimline.cli.scan_options import add_scan_options
from claimline.cli.serve_options import add_export_options, add_serve_options, add_token_options
from claimline.errors import ClaimlineError, explained
from claimline.system.environment import quieten_libraries
from claimline.system.memory import collect_seldom


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    quieten_libraries()
    if arguments is None:
        collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with warnings.catch_warnings(), explained():
            warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}", file=sys.stderr)
            import_module(f"claimline.cli.{options.command}").main(options)
    except ClaimlineError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 0


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="claimline",
        description="Rate a claim from its evidence, spot half-truths, and propose the smallest correction.",
        allow_abbrev=False,
    )
    _add_shared_options(parser)
    parser.set_defaults(workspace=Path(), registry=None, json=False)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, among: Any = commands) -> ArgumentParser:
        subparser = among.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        _add_shared_options(subparser)
        return subparser

    init = command("init", "make a workspace")
    init.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    init.add_argument("--profile", choices=["sample", "cpu", "paper"], help="default: sample, or cpu with --data")
    init.add_argument("--data", metavar="PATH", type=Path, help="holds a folder a corpus; cpu downloads without it")

    run = command("run", "bring the models and the report up to date")
    run.add_argument("targets", metavar="TARGET", nargs="*", help="only these stages and what they need, or study")
    run.add_argument("--dry", action="store_true", help="say what would run, and why")
    add_dask_option(run)

    add_check_options(command("check", "check a claim, or a file of claims"))
    add_scan_options(command("scan", "find the claims in a document, and check them"))

    add_serve_options(command("serve", "serve the REST API and the review page"))
    add_export_options(command("export", "write the review page's claims as schema.org ClaimReview"))
    add_token_options(command("token", "give a reviewer a token for the server, or revoke it"))

    add_operating_commands(command)

    rate = command("rate", "have people rate corrections or shortened justifications, blind")
    steps = rate.add_subparsers(dest="step", required=True, metavar="STEP")
    export = command("export", "write a shuffled sheet in which the systems are hidden", steps)
    export.add_argument("sheet", metavar="FILE", type=Path, help="a new file, such as sheet.csv")
    export.add_argument("--of", choices=["corrections", "shortening"], default="corrections", help="what is rated")
    export.add_argument("--claims", metavar="N", type=int, default=50, help="how many claims; default: 50")
    export.add_argument("--system", metavar="NAME", action="append", help="only this one; may be repeated")
    score = command("score", "report the ratings by system, and how far the raters agree", steps)
    score.add_argument("sheets", metavar="FILE", type=Path, nargs="+", help="a filled sheet for each rater")

    command("allennlp", "install AllenNLP in an environment of its own")

    vllm = command("vllm", "serve the workspace's LLM with vLLM, which is installed apart on first use")
    vllm.add_argument("--python", metavar="PATH", type=Path, help="a Python that already has vLLM")
    vllm.add_argument("vllm_options", metavar="OPTION", nargs="*", help="after --, options for vLLM itself")
    return parser


def _add_shared_options(parser: ArgumentParser) -> None:
    """With no defaults, so that an option may stand before the command or after it."""
    parser.add_argument("-C", dest="workspace", type=Path, default=SUPPRESS, help="the workspace; default: this folder")
    parser.add_argument(
        "--registry", metavar="URL", default=SUPPRESS, help="an MLflow registry to use instead of its own"
    )
    parser.add_argument("--json", action="store_true", default=SUPPRESS, help="print JSON")
