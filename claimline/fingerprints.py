"""What code a module uses, found by reading imports and never by running them."""

import ast
import re
from functools import cache
from pathlib import Path

from claimline.digests import digest

PACKAGE = Path(__file__).parent

_BUNDLED_FILE = re.compile(r"\w+/\w+\.(?:html|jsonl)")


def source_file(module: str) -> Path | None:
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


def modules_used(module: str) -> dict[str, Path]:
    """The module and every Claimline module that it imports, at any depth, with their files."""
    found: dict[str, Path] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in found and name.split(".")[0] == "claimline" and (file := source_file(name)):
            found[name] = file
            waiting += _read(file)[1]
    return found


def fingerprint(module: str) -> str:
    """Changes with the code and bundled files that a module uses, but not with comments, docstrings or layout."""
    return digest({name: _read(file)[0] for name, file in modules_used(module).items()})


@cache
def _read(file: Path) -> tuple[str, list[str]]:
    tree = _WithoutDocstrings().visit(ast.parse(file.read_bytes()))
    imported: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                imported.append(submodule if source_file(submodule) else str(node.module))
    texts = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return digest(ast.unparse(tree), [_content(text) for text in texts if _BUNDLED_FILE.fullmatch(text)]), imported


def _content(name: str) -> list[str]:
    """Templates extend one another, so a module that names one depends on all."""
    return [path.read_text("utf-8") for path in sorted(PACKAGE.glob("*/*.html" if name.endswith(".html") else name))]


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node
