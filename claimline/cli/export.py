import sys
from argparse import Namespace

from claimline.errors import InputError
from claimline.serving.reviews.claim_review import json_ld
from claimline.serving.reviews.store import Store
from claimline.system.atomic_files import replacing


def main(options: Namespace) -> None:
    store, output = Store(options.workspace), options.output
    if output and (output.suffix.lower() not in (".jsonld", ".json") or not output.parent.is_dir()):
        raise InputError(f"{output} cannot be written. Name a .jsonld or .json file in a folder that exists.")
    if not store.sheets():
        raise InputError(
            f"{store.path} holds no claims. Check some on the page of `claimline serve`, or name its folder with -C."
        )
    claims = store.claims(None if options.sheet is None else store.sheet(options.sheet).id)
    pieces = json_ld(claims, reviewed_only=options.reviewed, author=options.author)
    if output is None:
        sys.stdout.writelines(pieces)
        return
    with replacing(output) as partial, partial.open("w", encoding="utf-8") as file:
        file.writelines(pieces)
    print(f"Wrote {output}.", file=sys.stderr)
