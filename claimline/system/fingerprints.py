"""What code, bundled files and libraries a module uses, found by reading its source and never by running it.

A text such as "resources/lessons/triples.jsonl" or "corpora/*.py" counts as a use of what it names in the package.
A module that only reports, stores or transports says `AFFECTS_RESULTS = False`, and is left out of fingerprints.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from claimline.system.digests import digest, file_digest

AFFECTS_RESULTS = False
PACKAGE = Path(__file__).parents[1]
_PATH = re.compile(r"\w+(?:/[\w*][\w*.-]*)+")
# These check, store or transport values and compute none, so upgrading one retrains nothing. Any other library counts.
_PLUMBING = {"filelock", "great_expectations", "mlflow", "openai", "platformdirs", "pydantic", "ruamel", "safetensors"}
# Where a library is installed under another name, or computes through a second one. AllenNLP is installed apart.
_DISTRIBUTIONS = {
    "allennlp": (),
    "allennlp_models": (),
    "dateutil": ("python-dateutil",),
    "numba": ("numba", "llvmlite"),
    "pandas": ("pandas", "pyarrow"),
    "sklearn": ("scikit-learn",),
    "transformers": ("transformers", "tokenizers", "sentencepiece"),
}


@dataclass(frozen=True)
class _Source:
    syntax: str
    """The digest of the module's code, without comments, docstrings or layout."""
    imports: list[str]
    files: list[Path]
    affects_results: bool


def fingerprint(*modules: str) -> str:
    """Changes with whatever could change the results of these modules."""
    sources = _sources(modules, all_of_them=False)
    files = {file for source in sources.values() for file in source.files}
    return digest(
        {name: source.syntax for name, source in sources.items()},
        {file.relative_to(PACKAGE).as_posix(): _content(file) for file in files},
        libraries_used(*modules),
    )


def libraries_used(*modules: str) -> dict[str, str | None]:
    """The installed version of each library that takes part in their results."""
    sources = _sources(modules, all_of_them=False).values()
    imported = {name.partition(".")[0] for source in sources for name in source.imports}
    counted = imported - {"claimline", *sys.stdlib_module_names, *_PLUMBING}
    return {name: installed_version(name) for library in counted for name in _DISTRIBUTIONS.get(library, [library])}


def files_used(*modules: str) -> set[Path]:
    """All of the package that these modules need in order to run."""
    sources = _sources(modules, all_of_them=True)
    packages = {name.rsplit(".", depth)[0] for name in sources for depth in range(name.count(".") + 1)}
    return {*filter(None, map(_source_file, packages)), *(file for each in sources.values() for file in each.files)}


@cache
def installed_version(distribution: str) -> str | None:
    """Without a suffix such as +cpu, which differs between machines and which no public index serves."""
    try:
        return version(distribution).partition("+")[0]
    except PackageNotFoundError:
        return None


def _sources(modules: Iterable[str], *, all_of_them: bool) -> dict[str, _Source]:
    found: dict[str, _Source] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        if name not in found and (file := _source_file(name)) and (all_of_them or _read(file).affects_results):
            found[name] = _read(file)
            waiting += found[name].imports
    return found


@cache
def _source_file(module: str) -> Path | None:
    package, *parts = module.split(".")
    path = PACKAGE.joinpath(*parts)
    files = (path / "__init__.py", path.with_suffix(".py")) if package == "claimline" else ()
    return next((file for file in files if file.is_file()), None)


@cache
def _read(file: Path) -> _Source:
    tree = _WithoutDocstrings().visit(ast.parse(file.read_bytes()))
    imports: list[str] = []
    named: list[Path] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            submodules = (f"{node.module}.{alias.name}" for alias in node.names)
            imports += [name if _source_file(name) else str(node.module) for name in submodules]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and _PATH.fullmatch(node.value):
            named += _files_at(node.value)
    imports += [".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts) for path in named if _is_code(path)]
    code = ast.unparse(tree)
    files = [path for path in named if not _is_code(path)]
    return _Source(digest(code), imports, files, "AFFECTS_RESULTS = False" not in code.splitlines())


def _files_at(pattern: str) -> Iterator[Path]:
    for path in PACKAGE.glob(pattern):
        yield from (file for file in (path, *path.rglob("*")) if file.is_file() and "__pycache__" not in file.parts)


def _is_code(path: Path) -> bool:
    return path.suffix == ".py"


_content = cache(file_digest)


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node
