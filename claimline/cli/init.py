from argparse import Namespace

from claimline.cli.output import command_line, print_json
from claimline.corpora.support.catalogue import CORPORA, LISTED_BY_XCLAIMCHECK
from claimline.flows.workspace.files import create_workspace, source_folders


def main(options: Namespace) -> None:
    folder = options.workspace / options.folder
    params = create_workspace(folder, options.profile or ("cpu" if options.data else "sample"), options.data)
    absent = {name: place for name, place in source_folders(folder, params).items() if not CORPORA[name].is_in(place)}
    if not params.train_nli.pairs:
        absent.pop("nli", None)
    if params.profile == "sample":
        absent = {}
    if options.json:
        missing = {name: {"folder": str(place), "obtain": CORPORA[name].obtain} for name, place in absent.items()}
        print_json({"workspace": str(folder.resolve()), "profile": params.profile, "missing": missing})
        return
    print(f"Made the workspace {folder} with the {params.profile} profile.")
    for name, location in absent.items():
        need = "needed" if name == "nli" else "optional"
        print(
            f"\n{CORPORA[name].title} is {need}, and is not there.\n  {CORPORA[name].obtain}\n  Its place is {location}"
        )
    if all(name in absent for name in LISTED_BY_XCLAIMCHECK):
        print("\nUntil you add a corpus with documents, LIAR-PLUS stands in for one.")
    print(f"\nNext: {command_line(folder, 'run')}")
