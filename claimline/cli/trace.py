from argparse import Namespace

from claimline.cli.output import print_json, print_table
from claimline.errors import InputError
from claimline.flows.workspace.locking import require_workspace
from claimline.registry.lineage.tracing import Tracer
from claimline.text.yaml import read_yaml


def main(options: Namespace) -> None:
    require_workspace(options.workspace)
    tracer = Tracer(options.workspace, read_yaml(options.workspace / "params.yaml")["sources"])
    if not (ids := tracer.ids_for(options.claim)):
        _print_nearest(tracer, options)
    for claim_id in ids:
        hops = list(tracer.hops(claim_id))
        if options.json:
            print_json({"id": claim_id, "stages": [{"stage": stage, "event": event} for stage, event in hops]})
        else:
            stages = [stage for stage, _ in hops]
            rows = [[stage * (stages.index(stage) == at), event] for at, (stage, event) in enumerate(hops)]
            print_table(["stage", claim_id], rows)


def _print_nearest(tracer: Tracer, options: Namespace) -> None:
    nearest = tracer.nearest(options.claim) if len(options.claim.split()) > 1 else []
    if not nearest:
        raise InputError(
            f'No claim has the id or the words "{options.claim[:80]}". Give an id such as liar-2635, or a text.'
        )
    if options.json:
        print_json({"id": None, "nearest": nearest})
    else:
        print("No corpus holds this claim. The nearest that the models learned from:")
        columns = {
            "id": "id",
            "similarity": "similarity",
            "rating": "source_rating",
            "source": "source",
            "claim": "claim",
        }
        print_table(list(columns), [[row[name] for name in columns.values()] for row in nearest])
