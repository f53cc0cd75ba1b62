"""The templates that a run's report and the study's share."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from claimline.evaluation.headlines import shown
from claimline.methods.editing.differences import difference
from claimline.system.fingerprints import PACKAGE


def template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(PACKAGE / "resources/templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "shown": lambda figure: _unbroken(shown(figure)),
        "unbroken": _unbroken,
        "count": "{:,}".format,
        "difference": difference,
    }
    return environment.get_template(name)


def _unbroken(cell: object) -> str:
    """On a phone, an interval goes under its figure, on one line."""
    return str(cell).replace(" to ", "\N{NO-BREAK SPACE}to\N{NO-BREAK SPACE}")
