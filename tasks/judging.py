import pandas as pd

from claimline.detection.detector import Detector
from claimline.errors import InputError
from claimline.evaluation.edits import judged_edits
from claimline.inference.files import model_digest
from claimline.inference.nli import Nli
from claimline.tasks.models import nli_folder, pretrained, runtime_for
from claimline.tasks.stage import Stage


def judge(stage: Stage, edits: pd.DataFrame) -> pd.DataFrame:
    runtime, folder = runtime_for(stage, "test"), pretrained(stage, "edit_judge")
    if model_digest(folder) == model_digest(nli_folder(stage)):
        raise InputError("models.edit_judge is models.nli, which picks the corrections. Name another in params.yaml.")
    return judged_edits(edits, Detector(stage.input("models/detector"), runtime), Nli(folder, runtime))
