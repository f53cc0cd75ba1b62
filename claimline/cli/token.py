from argparse import Namespace

from claimline.cli.output import print_json, print_table, tell
from claimline.errors import InputError
from claimline.serving.reviews.tokens import Tokens


def main(options: Namespace) -> None:
    if not options.workspace.is_dir():
        raise InputError(f"{options.workspace} is not a folder. Give -C the folder in which the server keeps reviews.")
    tokens = Tokens(options.workspace)
    if options.action == "list":
        made = tokens.made()
        print_json(made) if options.json else print_table(["reviewer", "made"], list(made.items()))
    elif not options.name:
        raise InputError(f'Name the reviewer, as in: claimline token {options.action} "Ana Ruiz"')
    elif options.action == "revoke":
        tokens.revoke(options.name)
        tell("The token is revoked, for a running server too. What its holder reviewed stays.")
    else:
        token = tokens.add(options.name)
        print_json({"name": options.name, "token": token}) if options.json else print(token)
        tell("Pass it on now: it cannot be shown again. Every caller of the server needs a token from now on.")
