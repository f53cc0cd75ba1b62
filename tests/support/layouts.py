"""Write claims in WatClaimCheck's layout, as a text browser would have dumped their pages."""

import json
import textwrap
import zipfile

import pandas as pd

from claimline.corpora.support.claims import ClaimSet
from claimline.corpora.watclaimcheck import read_watclaimcheck
from programs import set_params

MENU = [
    "   #[1]alternate",
    "   Skip to main content",
    "   [2]Home | [3]World | [4]Sport | [5]More",
    "     * [6]News",
    "",
]
FOOTER = [
    "     * [7]About us",
    "   We use cookies to improve this site. By staying, you agree.",
    "   © 2019 The Paper. All rights reserved.",
    "",
    "References",
    "",
    "   1. https://paper.example/a/very/long/address/that/runs/past/the/margin/of/every/other/line/in/this/dump.html",
]
SPELLINGS = {"pants-on-fire": "pants on fire!", "mostly-false": "barely-true", "half-true": "half true"}


def dumped(text, *, width=75, blanks=True):
    wrap = textwrap.TextWrapper(width, initial_indent="   ", subsequent_indent="   ", break_on_hyphens=False)
    wrap.break_long_words = False
    lines = [*MENU, *(line for paragraph in text.split("\n\n") for line in (*wrap.wrap(paragraph), "")), *FOOTER]
    return lines if blanks else [line.strip() for line in lines if line]


def write_as_watclaimcheck(claims, folder):
    (folder / "articles").mkdir(parents=True)
    records = {"train": [], "validation": [], "test": []}
    for claim in claims:
        number = int(claim.id.removeprefix("pomt-"))
        files = {
            f"{number}_{at}.json": dumped(document.text, blanks=number % 2)
            for at, document in enumerate(claim.documents)
        }
        premises = {f"{document.source}#{name}": name for document, name in zip(claim.documents, files, strict=True)}
        for name, lines in (files | {f"{number}.json": [claim.review]}).items():
            (folder / "articles" / name).write_text(json.dumps(lines))
        label = {
            "review_url": f"https://www.politifact.com{claim.url}",
            "original_rating": SPELLINGS.get(claim.source_rating, claim.source_rating),
            "review_article": f"{number}.json",
        }
        metadata = {"id": number, "claim": claim.claim, "claimant": None, "premise_articles": premises}
        records[claim.split].append({"metadata": metadata, "label": label})
    other = {"review_url": "https://checks.example/1", "original_rating": "three noses", "review_article": "0.json"}
    records["test"].append(
        {"metadata": {"id": 0, "claim": "Another site's.", "premise_articles": None}, "label": other}
    )
    for split, name in {"train": "train", "validation": "valid", "test": "test"}.items():
        (folder / f"{name}.json").write_text(json.dumps(records[split]))


def whole(folder):
    parts = list(read_watclaimcheck(folder, {}, 10))
    return ClaimSet([each for part in parts for each in part.claims], [each for part in parts for each in part.dropped])


def ingested_both_ways(workspace, release, run_stages):
    """Claim, rating and split by number: from the workspace's MultiFC alone, then from `release` alone."""
    (workspace / "nothing").mkdir()
    run_stages("ingest_liar")
    for sources in ({"watclaimcheck": "nothing"}, {"watclaimcheck": str(release), "multifc": "nothing"}):
        set_params(workspace, sources=sources)
        run_stages("ingest_claims", "ingest_new", "assign_splits")
        claims = pd.read_parquet("data/splits/claims.parquet").query("corpus != 'liar_plus'")
        yield {int(row.id.split("-")[1]): (row.claim, row.source_rating, row.split) for row in claims.itertuples()}


def write_evidence_corpora(folder):
    """The six corpora of claims against real evidence, as they are downloaded."""
    towns = [
        f"{start}{end}"
        for start in ("Ald", "Bren", "Cor", "Dun", "Esk", "Fal")
        for end in ("moor", "wick", "by", "ton")
    ]

    def rows(thing, make):
        return [
            make(
                at,
                town,
                f"The {town} {thing} carries {100 + at} passengers.",
                f"The {town} {thing} carries {100 + at * (1 + 8 * (at % 2))} passengers.",
            )
            for at, town in enumerate(towns)
        ]

    def lines(records):
        return "".join(json.dumps(record) + "\n" for record in records)

    def asked(at, _, claim, fact):
        answer = {
            "answer": "Yes",
            "answer_type": "Boolean",
            "boolean_explanation": fact,
            "source_url": "https://example.org",
        }
        unanswered = {"answer": "No answer could be found.", "answer_type": "Unanswerable"}
        label = ("Supported", "Refuted", "Conflicting Evidence/Cherrypicking", "Not Enough Evidence")[at % 4]
        questions = [{"question": "What is on record", "answers": [answer, unanswered]}]
        return {
            "claim": claim,
            "label": label,
            "justification": "So it is.",
            "claim_date": "25-8-2020",
            "questions": questions,
        }

    def searched(_, __, claim, fact):
        found = [{"answer": fact, "url": url} for url in ("https://example.org/news", "https://snopes.com/ferry")]
        return {"claim": claim, "evidence": found, "pred_label": "Refuted"}

    def revised(at, town, claim, fact):
        return {"claim": claim, "evidence": fact, "page": town, "label": ("SUPPORTS", "REFUTES")[at % 2]}

    def cited(at, town, claim, fact):
        label = ("supported", "partially_supported")[at % 2]
        meta = {"id": f"{claim.split()[2]}{town}"}
        return {"claim": claim, "evidence": ["Menu", fact], "label": label, "meta": meta, "supporting_sentences": [[1]]}

    def summed_up(at, _, claim, fact):
        faults = dict.fromkeys(("has_error", "intrinsic_error"), bool(at % 2))
        faults["feedback"] = {"summary": fact.replace("carries", "takes") if at % 2 else None}
        return {"candidate": claim, "article": fact, "abstract": "ABSTRACT", "doc_id": at, **faults}

    def played(at, town, claim, fact):
        evidence = {"gold_evidence": [{"text": fact}], "retrieved_evidence": [{"text": "It is a port."}]}
        return {"id": town, "text": claim, "label": ("SUPPORTS", "REFUTES")[at % 2], "wikipedia_page": town, **evidence}

    files = {
        "averitec/train.json": json.dumps(rows("ferry", asked)),
        "averitec/dev.json": json.dumps(rows("tram", asked)),
        "averitec_web/dev_veracity_prediction_8b.json": json.dumps(rows("tram", searched)),
        "wice/non_supported_tokens/train.jsonl": lines(rows("bus", cited)),
        "wice/entailment_retrieval/claim/dev.jsonl": lines(rows("coach", cited)),
        "defacto/train.jsonl": lines(rows("train", summed_up)),
        "defacto/val.jsonl": lines(rows("shuttle", summed_up)),
        "fm2/dev.jsonl": lines(rows("barge", played)),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (folder / "vitaminc").mkdir(exist_ok=True)
    with zipfile.ZipFile(folder / "vitaminc/vitaminc_real.zip", "w") as archive:
        archive.writestr("vitaminc_real/test.jsonl", lines(rows("lift", revised)))
    return folder
