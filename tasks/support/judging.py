import pandas as pd

from claimline.errors import InputError
from claimline.evaluation.edits import judged_edits
from claimline.inference.models.files import model_digest
from claimline.inference.models.nli import Nli
from claimline.methods.detection.kinds import load_detector
from claimline.tasks.support.models import pretrained, runtime_for
from claimline.tasks.support.stage import Stage


def judge(stage: Stage, edits: pd.DataFrame) -> pd.DataFrame:
    runtime, folder = runtime_for(stage, "test"), pretrained(stage, "edit_judge")
    if model_digest(folder) == model_digest(pretrained(stage, "reader")):
        raise InputError("models.edit_judge is models.reader, which picks corrections. Name another in params.yaml.")
    return judged_edits(edits, load_detector(stage.input("models/detector"), runtime), Nli(folder, runtime))
