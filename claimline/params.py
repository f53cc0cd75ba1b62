"""The type of params.yaml, and the profiles. The defaults are the `sample` profile."""

from pathlib import PurePath
from typing import Any, Literal, Self

from pydantic import model_validator

from claimline.arguments.settings import ArgumentSettings, CheckerSettings
from claimline.checking.settings import ReviewSettings
from claimline.detection.settings import DetectorSettings, ShorteningSettings
from claimline.editing.settings import EditorSettings, EditSettings, RoleSettings
from claimline.evaluation.settings import EvaluationSettings
from claimline.evidence.settings import RetrievalSettings, RetrieverSettings
from claimline.inference.settings import RuntimeSettings
from claimline.settings import Settings
from claimline.sources.settings import DocumentSettings, IngestSettings, SourceFolders, TopicSettings

FORMAT = 1

_SAMPLE = "data/sample"
_NLI = "cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"


class PretrainedModels(Settings):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    nli: str = _NLI
    llm: str = "HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac"
    detector: str = _NLI
    editor: str = "google-t5/t5-small@df1b051c49625cf57a3d0d8d3863ed4d13564fe4"


class Params(Settings):
    format: int = FORMAT
    """The version of the workspace's layout. Leave it as it is."""
    profile: Literal["sample", "cpu"] = "sample"
    """Labels the registered models, and gives the value of any parameter that is left out."""
    sources: SourceFolders = SourceFolders()
    """The folder of each corpus."""
    models: PretrainedModels = PretrainedModels()
    """Pretrained models: owner/model@revision on the Hugging Face hub, or a folder."""
    runtime: RuntimeSettings = RuntimeSettings()
    ingest: IngestSettings = IngestSettings()
    ingest_claims: DocumentSettings = DocumentSettings()
    group_topics: TopicSettings = TopicSettings()
    train_retriever: RetrieverSettings = RetrieverSettings()
    retrieve: RetrievalSettings = RetrievalSettings()
    argue: ArgumentSettings = ArgumentSettings()
    train_checker: CheckerSettings = CheckerSettings()
    shorten: ShorteningSettings = ShorteningSettings()
    train_detector: DetectorSettings = DetectorSettings()
    tag_roles: RoleSettings = RoleSettings()
    train_editor: EditorSettings = EditorSettings()
    edit: EditSettings = EditSettings()
    evaluate: EvaluationSettings = EvaluationSettings()
    bundle: ReviewSettings = ReviewSettings()

    @model_validator(mode="after")
    def _checker_has_its_arguments(self) -> Self:
        if self.train_checker.reads == "arguments" and self.argue.claims is not None:
            raise ValueError("train_checker.reads is arguments, so argue.claims must be null. Change one of them")
        return self

    @model_validator(mode="after")
    def _invented_data_is_labelled(self) -> Self:
        if self.profile != "sample" and any(PurePath(folder).is_relative_to(_SAMPLE) for _, folder in self.sources):
            raise ValueError(
                f"profile is {self.profile}, but sources names the invented sample. "
                f"Set profile back to sample, and make a workspace with `claimline init DIR --profile {self.profile}`"
            )
        return self


PROFILES: dict[str, dict[str, dict[str, Any]]] = {
    "sample": {},
    "cpu": {
        "sources": {name: f"data/sources/{name}" for name in SourceFolders.model_fields},
        "ingest_claims": {"documents": 5},
        "train_retriever": {"claims": 1500},
        "argue": {"claims": 20, "refinements": 2},
        "train_checker": {"reads": "passages"},
        "train_detector": {"claims": 6000, "epochs": 1},
        "tag_roles": {"pairs": 1000},
        "edit": {"claims": 200},
    },
}


def profile_values(profile: str) -> dict[str, Any]:
    return Params.model_validate({"profile": profile, **PROFILES[profile]}).model_dump()
