"""Where each profile differs from the defaults, which are the `sample` profile."""

from typing import Any

from claimline.corpora.support.catalogue import CORPORA, default_folder

_SOURCES = {name: default_folder(name, sample=False) for name in CORPORA}
_VICUNA = "lmsys/vicuna-7b-v1.5"
ROBERTA = "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b"
_BERT = "google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594"
_BART = "facebook/bart-large-mnli@d7645e127eaf1aefc7862fd59a17a5aa8558b8ce"
_BERT_TUNING = {"epochs": 3, "learning_rate": 2e-5, "frozen_layers": None, "dropout": True, "max_tokens": 512}
_ROBERTA_TUNING = {"epochs": 3, "learning_rate": 1e-5, "batch_size": 24, "max_tokens": 512, "balanced": False}

PROFILES: dict[str, dict[str, dict[str, Any]]] = {
    "sample": {},
    "cpu": {
        "sources": _SOURCES,
        "models": {"edit_judge": _BART},
        "argue": {"arguer": "extractive", "stances": 1},
        "train_checker": {"wording_layers": 13},
        "train_detector": {"claims": 5000, "retune_after": 1000, "lessons": None},
        "read_evidence": {"claims": 100, "lessons": 160},
        "train_judge": {"sure_accuracy": 0.91},
        "give_verdicts": {"claims": 100},
        "train_tagger": {"epochs": 1},
        "tag_roles": {"pairs": 400},
        "gather_corrections": {"for_ranker": 150, "retune_after": 25},
        "train_editor": {"lessons": None},
        "edit": {"claims": 60},
        "judge_edits": {"controls": 20},
        "hold_out": {"claims": 60, "evidence": 24, "ratings": 300, "corrections": 10, "references": 24},
        "study": {"train": 40, "validation": 15, "test": 40, "documents": 2},
        "study_judges": {"arguments": 320},
        "study_shorten": {"rulings": 100},
        "study_detectors": {"claims": 5000},
        "study_editors": {"claims": 30},
    },
    "paper": {
        "sources": _SOURCES,
        "models": {
            "claim_tower": "facebook/dpr-question_encoder-single-nq-base",
            "sentence_tower": "facebook/dpr-ctx_encoder-single-nq-base",
            "llm": _VICUNA,
            "checker": ROBERTA,
            "nli": _BERT,
            "detector": _BERT,
            "study_detector": _BERT,
            "editor": "google-t5/t5-base@a9723ea7f1b39c1eae772870f3b547bf6ef7e6c1",
            "edit_judge": _BART,
            "study_encoder": ROBERTA,
            "study_seq2seq": _VICUNA,
        },
        "llm": {"backend": "vllm", "concurrency": 64},
        "ingest_claims": {"documents": 100},
        "assign_splits": {"keep_unlisted": False},
        "train_retriever": {"tunes": "towers", "epochs": 3, "learning_rate": 2e-5, "batch_size": 16},
        "retrieve": {"documents": 100, "sentences": 50},
        "argue": {"judge": "llm", "form": "free", "temperature": 0.7, "max_tokens": 100, "evidence_characters": 3000},
        "train_checker": {"kind": "encoder", **_ROBERTA_TUNING},
        "train_nli": {"pairs": 300_000},
        "shorten": {"rule": "paper"},
        "train_detector": {"lessons": 0, "pull_back": 0, **_BERT_TUNING},
        "read_evidence": {"claims": 400, "lessons": 230},
        "train_judge": {"sure_accuracy": 0.91},
        "give_verdicts": {"claims": None},
        "train_tagger": {"backend": "allennlp"},
        "tag_roles": {"pairs": 50_000},
        "gather_corrections": {"for_editor": 0},
        "train_editor": {"epochs": 3, "learning_rate": 3e-4, "dropout": True, "lessons": 0},
        "edit": {"masker": "paper", "beams": 5, "filter": "paper"},
        "hold_out": {"claims": 1500, "corrections": 200, "references": None},
        "study_detectors": _BERT_TUNING,
        "study_editors": {"whole_corpus": True},
        "study_judges": {"arguments": 2000},
        "study_encoder": _ROBERTA_TUNING,
        "study_seq2seq": {"learning_rate": 1e-4, "batch_size": 4, "balanced": False},
    },
}
