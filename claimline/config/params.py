"""The type of params.yaml. The defaults are the `sample` profile."""

from pathlib import PurePath
from typing import Any, Literal, Self

from pydantic import create_model, model_validator

from claimline.config.migrations import MIGRATIONS
from claimline.config.profiles import PROFILES, ROBERTA
from claimline.corpora.support.catalogue import CORPORA, SAMPLE_FOLDER, default_folder
from claimline.corpora.support.settings import (
    DocumentSettings,
    IncomingSettings,
    IngestSettings,
    SplitSettings,
    TermsSettings,
    TopicSettings,
)
from claimline.evaluation.comparison.settings import HoldOutSettings, PromotionSettings
from claimline.evaluation.settings import EvaluationSettings
from claimline.evaluation.study.settings import (
    DetectorStudySettings,
    EditorStudySettings,
    EncoderStudySettings,
    JudgeStudySettings,
    Seq2seqStudySettings,
    ShorteningStudySettings,
    StudySettings,
)
from claimline.inference.llm.settings import LlmSettings
from claimline.inference.settings import RuntimeSettings
from claimline.methods.detection.settings import DetectorSettings, NliSettings, ShorteningSettings
from claimline.methods.editing.parsing.settings import TaggerSettings
from claimline.methods.editing.settings import (
    CorrectionSettings,
    EditorSettings,
    EditSettings,
    JudgeSettings,
    RoleSettings,
)
from claimline.methods.rating.checkers.settings import CheckerSettings
from claimline.methods.rating.settings import ArgumentSettings
from claimline.methods.reading.settings import PassageSettings, ReadingSettings, ScoringSettings, VerdictSettings
from claimline.methods.retrieval.settings import RetrievalSettings, RetrieverSettings
from claimline.methods.spotting.settings import SpotterSettings
from claimline.settings import Settings

_NLI = "cross-encoder/nli-MiniLM2-L6-H768@b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"
_ENCODER = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
_LLM = "HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac"


_FOLDERS: dict[str, Any] = {name: (str, default_folder(name, sample=True)) for name in CORPORA}
SourceFolders = create_model("SourceFolders", __base__=Settings, **_FOLDERS)


class PretrainedModels(Settings):
    encoder: str = _ENCODER
    claim_tower: str = _ENCODER
    sentence_tower: str = _ENCODER
    reader: str = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli@b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7"
    """The NLI model on whose readings a verdict rests. It is never tuned."""
    second_reader: str | None = None
    """An LLM that rereads unsure claims, argues and proposes corrections. With a server, the name that it serves."""
    nli: str = _NLI
    llm: str = _LLM
    """With a server as the back end, the name under which it serves the model."""
    checker: str = _LLM
    detector: str = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24"
    editor: str = "google-t5/t5-small@df1b051c49625cf57a3d0d8d3863ed4d13564fe4"
    edit_judge: str = _JUDGE
    """An NLI model that scores corrections, and has no part in making them."""
    judge: str = _JUDGE
    """This and the rest serve the study alone. The judge is an NLI model that has no part in making arguments."""
    study_encoder: str = _ENCODER
    study_detector: str = _ENCODER
    study_seq2seq: str = "google/flan-t5-small@0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab"
    study_gpt: str = "openai-community/gpt2@607a30d783dfa663caf39e06633721c8d4cfcd7e"
    study_roberta: str = ROBERTA
    larger_llm: str | None = None
    """A second LLM, for the table that compares it with the first."""


class Params(Settings):
    format: int = MIGRATIONS.current
    """The version of the workspace's layout. Leave it as it is."""
    profile: Literal["sample", "cpu", "paper"] = "sample"
    """Labels the registered models, and gives the value of any parameter that is left out."""
    sources: SourceFolders = SourceFolders()
    """The folder of each corpus."""
    terms: TermsSettings = TermsSettings()
    models: PretrainedModels = PretrainedModels()
    """Pretrained models: owner/model@revision on the Hugging Face hub, or a folder."""
    runtime: RuntimeSettings = RuntimeSettings()
    llm: LlmSettings = LlmSettings()
    """The back end of models.llm."""
    second_reader: LlmSettings = LlmSettings()
    """The back end of models.second_reader. Its key goes in CLAIMLINE_SECOND_READER_KEY instead."""
    ingest: IngestSettings = IngestSettings()
    ingest_claims: DocumentSettings = DocumentSettings()
    ingest_new: IncomingSettings = IncomingSettings()
    assign_splits: SplitSettings = SplitSettings()
    group_topics: TopicSettings = TopicSettings()
    train_retriever: RetrieverSettings = RetrieverSettings()
    retrieve: RetrievalSettings = RetrievalSettings()
    train_nli: NliSettings = NliSettings()
    argue: ArgumentSettings = ArgumentSettings()
    train_checker: CheckerSettings = CheckerSettings()
    shorten: ShorteningSettings = ShorteningSettings()
    train_detector: DetectorSettings = DetectorSettings()
    passages: PassageSettings = PassageSettings()
    read_evidence: ReadingSettings = ReadingSettings()
    train_judge: VerdictSettings = VerdictSettings()
    give_verdicts: ScoringSettings = ScoringSettings()
    train_tagger: TaggerSettings = TaggerSettings()
    tag_roles: RoleSettings = RoleSettings()
    gather_corrections: CorrectionSettings = CorrectionSettings()
    train_editor: EditorSettings = EditorSettings()
    edit: EditSettings = EditSettings()
    judge_edits: JudgeSettings = JudgeSettings()
    train_spotter: SpotterSettings = SpotterSettings()
    evaluate: EvaluationSettings = EvaluationSettings()
    hold_out: HoldOutSettings = HoldOutSettings()
    promotion: PromotionSettings = PromotionSettings()
    study: StudySettings = StudySettings()
    """This section and the rest are for `claimline run study`."""
    study_judges: JudgeStudySettings = JudgeStudySettings()
    study_encoder: EncoderStudySettings = EncoderStudySettings()
    study_seq2seq: Seq2seqStudySettings = Seq2seqStudySettings()
    study_shorten: ShorteningStudySettings = ShorteningStudySettings()
    study_detectors: DetectorStudySettings = DetectorStudySettings()
    study_editors: EditorStudySettings = EditorStudySettings()
    larger_llm: LlmSettings = LlmSettings()
    """The back end of models.larger_llm. Its key goes in CLAIMLINE_LARGER_LLM_KEY instead."""

    @model_validator(mode="after")
    def _invented_data_is_labelled(self) -> Self:
        if self.profile != "sample" and any(
            PurePath(folder).is_relative_to(SAMPLE_FOLDER) for _, folder in self.sources
        ):
            raise ValueError(
                f"profile is {self.profile}, but sources names the invented sample. "
                f"Set profile back to sample, and make a workspace with `claimline init DIR --profile {self.profile}`"
            )
        return self

    @property
    def barred(self) -> list[str]:
        """The corpora that `terms` rules out."""
        return [name for name, corpus in CORPORA.items() if not self.terms.allow(name, corpus)]

    @model_validator(mode="after")
    def _the_terms_can_be_kept(self) -> Self:
        if unknown := set(self.terms.permitted) - set(CORPORA):
            raise ValueError(f"terms.permitted names {min(unknown)}, expected some of {', '.join(CORPORA)}")
        if self.train_nli.pairs and "nli" in self.barred:
            raise ValueError("terms.commercial rules out sources.nli. Set train_nli.pairs to 0, or permit nli")
        return self

    @model_validator(mode="after")
    def _the_learned_masker_has_lessons(self) -> Self:
        if self.edit.masker == "learned" and self.train_editor.lessons == 0:
            raise ValueError("edit.masker is learned, but train_editor.lessons is 0. Set that to null, for all of them")
        return self


def profile_values(profile: str) -> dict[str, Any]:
    return Params.model_validate({"profile": profile, **PROFILES[profile]}).model_dump()
