from argparse import Namespace

from claimline.cli.output import print_json, print_lines
from claimline.registry.connection import Registry
from claimline.registry.lineage.accounts import account_of, difference
from claimline.registry.lineage.showing import account_lines, difference_lines
from claimline.registry.versions import find_version


def main(options: Namespace) -> None:
    registry = Registry.open(options.registry, options.workspace)
    with registry.explained():
        asked = [options.version, *[options.other] * bool(options.other)]
        accounts = [account_of(registry, find_version(registry, version)) for version in asked]
    found, lines = (difference(*accounts), difference_lines) if options.other else (accounts[0], account_lines)
    if options.json:
        print_json(found)
    else:
        print_lines(lines(found))
