from argparse import Namespace

from claimline.cli.output import print_json
from claimline.methods.editing.parsing.allennlp_environment import install


def main(options: Namespace) -> None:
    python = install()
    if options.json:
        print_json({"python": str(python)})
    else:
        print(f"AllenNLP is ready at {python}. To use it, set train_tagger.backend to allennlp in params.yaml.")
