from argparse import Namespace

from claimline.cli.promote import print_champion, warn_of_terms
from claimline.registry.champions import roll_back
from claimline.registry.connection import Registry


def main(options: Namespace) -> None:
    registry = Registry.open(options.registry, options.workspace)
    with registry.explained():
        version = roll_back(registry)
    print_champion(version, options, released=[])
    warn_of_terms(registry, version, options.workspace)
