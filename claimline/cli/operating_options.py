"""The commands of those who run the pipeline, and look after its versions."""

from argparse import ArgumentParser
from collections.abc import Callable


def add_operating_commands(command: Callable[[str, str], ArgumentParser]) -> None:
    schedule = command("schedule", "retrain on a schedule, until stopped")
    schedule.add_argument("--cron", metavar="EXPR", required=True, help='when; "0 3 * * 1" is Mondays at 03:00')
    schedule.add_argument("--timezone", metavar="ZONE", default="UTC", help="such as Europe/Berlin; default: UTC")
    add_dask_option(schedule)

    command("models", "list the registered versions")

    lineage = command("lineage", "show all that made a version, or what differs between two")
    lineage.add_argument("version", metavar="VERSION", nargs="?", default="champion", help="default: champion")
    lineage.add_argument("other", metavar="OTHER", nargs="?", help="a version to compare it with")

    trace = command("trace", "follow a claim through every stage")
    trace.add_argument("claim", metavar="CLAIM_ID", help="its id, or its text; an unknown text lists the nearest")

    promote = command("promote", "make a version the champion, whatever its figures")
    promote.add_argument("version", metavar="VERSION", help="a version or an alias")
    command("rollback", "make the champion's predecessor the champion again")

    release = command("release", "let quarantined batches into the next run, or list them")
    release.add_argument("files", metavar="FILE", nargs="*", help="as named in data/incoming")

    restore = command("restore", "bring back a version's exact inputs, from DVC's cache or remote")
    restore.add_argument("version", metavar="VERSION", help="a version or an alias")

    prune = command("prune", "free the space of old versions and caches")
    prune.add_argument("--dry", action="store_true", help="say what would be freed")
    prune.add_argument(
        "--keep-calls", action="store_true", help="keep the cache that spares old rows their model calls"
    )

    ui = command("ui", "open Prefect, MLflow and the report")
    ui.add_argument("--no-browser", dest="browser", action="store_false", help="only print the addresses")


def add_dask_option(parser: ArgumentParser) -> None:
    parser.add_argument("--dask", metavar="ADDRESS", help="a Dask scheduler, whose workers compute the rows")
