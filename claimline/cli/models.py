from argparse import Namespace

from claimline.cli.output import print_json, print_lines, print_table
from claimline.registry.connection import Registry
from claimline.registry.versions import list_versions


def main(options: Namespace) -> None:
    registry = Registry.open(options.registry, options.workspace)
    versions = list_versions(registry)
    if options.json:
        for version in versions:
            print_json(version)
    elif not versions:
        print(f"The registry at {registry} holds no model yet. Train one with `claimline run`.")
    else:
        rows = [
            [
                each["name"],
                each["version"],
                ", ".join(each["aliases"]),
                each["profile"],
                each["created"][:16].replace("T", " "),
                each["digest"][:12] + " (pruned)" * each["pruned"],
            ]
            for each in versions
        ]
        print_table(["model", "version", "alias", "profile", "created (UTC)", "digest"], rows)
        print_lines(
            f"{each['name']}/{each['version']} was not promoted, because {each['reason']}."
            for each in versions
            if each["reason"]
        )
