"""The optional libraries, which are installed as the package's extras."""

from importlib.util import find_spec

from claimline.errors import ClaimlineError

AFFECTS_RESULTS = False
_EXTRAS = {
    "dask": ("Dask", ["distributed"]),
    "live": ("Live search", ["aiohttp", "feedparser", "protego", "yarl"]),
    "openlineage": ("OpenLineage", ["openlineage"]),
    "postgres": ("PostgreSQL", ["psycopg2"]),
    "s3": ("S3", ["boto3", "dvc_s3"]),
}


def require_extra(name: str) -> None:
    feature, modules = _EXTRAS[name]
    if not all(map(find_spec, modules)):
        # By its path, since Claimline is on no package index.
        raise ClaimlineError(
            f'{feature} needs the extra "{name}". In Claimline\'s checkout, run: pip install ".[{name}]"'
        ) from None


def require_extra_with(module: str | None) -> None:
    """For a module that another library could not import. Returns if no extra brings it."""
    for name, (_, modules) in _EXTRAS.items():
        if str(module).partition(".")[0] in modules:
            require_extra(name)
