"""Follow one claim through a workspace's tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from claimline.corpora.incoming.ledger import INCOMING
from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.corpora.support.completeness import STAND_IN
from claimline.corpora.support.domains import ALL_DOMAINS
from claimline.errors import InputError
from claimline.text.identity import claim_key

_INGESTS = {"ingest_liar": "liar", "ingest_claims": "claims", "ingest_new": "new"}
_NEAREST = 5

Hop = tuple[str, str]
"""A stage, and one thing that it did with the claim."""


@dataclass(frozen=True)
class Tracer:
    workspace: Path
    sources: Mapping[str, str]
    """The folder of each corpus."""

    def ids_for(self, asked: str) -> list[str]:
        """`asked` is a claim's id, the id that it has in an incoming file, or its text."""
        if not (self.workspace / "data/splits/claims.parquet").is_file():
            raise InputError(f"{self.workspace} holds no claims yet. Make them with `claimline run`.")
        for candidate in (asked.strip(), f"new-{asked.strip()}"):
            if any(self._ingested(candidate)):
                return [candidate]
        tables = {"data/new/rows": "text", "data/liar/claims": "claim", "data/claims/claims": "claim"}
        key, texts = (
            claim_key(asked),
            [(row["id"], row[name]) for table, name in tables.items() for row in self._rows(table)],
        )
        return list(dict.fromkeys(claim_id for claim_id, text in texts if claim_key(text) == key))

    def nearest(self, text: str) -> list[dict[str, Any]]:
        """The claims most like a text, by their words, among those that the models learned from."""
        from sklearn.feature_extraction.text import TfidfVectorizer

        claims = pd.read_parquet(self.workspace / "data/splits/claims.parquet", filters=[("split", "!=", "test")])
        words = TfidfVectorizer(stop_words="english", sublinear_tf=True)
        claims["similarity"] = (words.fit_transform(claims["claim"]) @ words.transform([text]).T).toarray().round(2)
        return [
            {name: row[name] for name in ("id", "similarity", "source_rating", "claim")} | {"source": self._place(row)}
            for row in claims[claims["similarity"] > 0].nlargest(_NEAREST, "similarity").to_dict("records")
        ]

    def hops(self, claim_id: str) -> Iterator[Hop]:
        yield from self._ingested(claim_id)
        yield from self._dropped("assign_splits", "splits", claim_id)
        for claim in self._rows("data/splits/claims", id=claim_id):
            shared = f"; it also stands in {', '.join(claim['shared_with'])}" if len(claim["shared_with"]) else ""
            unused = "" if claim["fit_own"] else "; a later split repeats it, so no model learns from it"
            yield "assign_splits", f"{claim['split']}{shared}{unused}"
        yield from self._dropped("group_topics", "topics", claim_id)
        for claim in self._rows("data/topics/claims", id=claim_id):
            yield from self._used(claim)
        yield from self._judged(claim_id)

    def _ingested(self, claim_id: str) -> Iterator[Hop]:
        for row in self._rows("data/new/rows", id=claim_id):
            if row["reason"]:
                yield "ingest_new", f"{self._place(row | {'corpus': INCOMING_CORPUS})} is set aside: {row['reason']}"
        for stage, folder in _INGESTS.items():
            for claim in self._rows(f"data/{folder}/claims", id=claim_id):
                yield stage, f"{self._place(claim)}, rated {claim['source_rating']}"
                yield stage, f"claim: {claim['claim']}"
                for document in self._rows(f"data/{folder}/documents", id=claim_id):
                    yield stage, f"{document['source']}: {_start(document['text'])}"
            if folder != "new":
                yield from self._dropped(stage, folder, claim_id)

    def _used(self, claim: Mapping[str, Any]) -> Iterator[Hop]:
        claim_id = claim["id"]
        serves = " and the ".join(part for part in ("checker", "detector") if claim[f"for_{part}"])
        topics = f"{', '.join(claim['topics']) or 'no topic'} (from the {claim['topics_from']})"
        yield "group_topics", f"{topics}, in {', '.join(claim['domains']) or 'no domain'}; serves the {serves}"
        if self._rows("data/held_out/claims", id=claim_id):
            yield "hold_out", "versions are compared on it"
        if self._rows("data/topics/reviews", id=claim_id):
            yield from self._learned("retriever", claim)
        yield from self._sentences("retrieve", "data/evidence/sentences", claim_id)
        if claim["for_checker"]:
            for row in self._rows("data/arguments/rounds", id=claim_id, train_domain=ALL_DOMAINS, final=True):
                state = "dropped" if row["dropped"] else "aligned" if row["aligned"] else "not aligned"
                yield "argue", f"[{row['source']}, {state} in round {row['round']}] {row['text']}"
            yield from self._learned("checker", claim)
        if claim["for_detector"]:
            yield from self._sentences("shorten", "data/shortened/sentences", claim_id)
            yield from self._learned("detector", claim)
        for row in self._rows("data/judged/edits", id=claim_id, system="claimline"):
            yield "edit", row["edited"] if pd.notna(row["edited"]) else f"no correction (found {row['detected']})"
            if pd.notna(row["edited"]):
                yield "judge_edits", f"the judge finds it {'supported' if row['supported'] else 'unsupported'}"
        for row in self._rows("reports/predictions/checker", id=claim_id, system="claimline", train_domain=ALL_DOMAINS):
            yield "evaluate", f"the checker says {row['predicted']}, and the source {row['gold']}"

    def _judged(self, claim_id: str) -> Iterator[Hop]:
        for row in self._rows("data/readings/claims", id=claim_id):
            yield "read_evidence", f"[support {row['support']:.2f}] {row['evidence']}"
        yield from self._dropped("read_evidence", "readings", claim_id)
        for row in self._rows("models/judge/left_out", id=claim_id):
            yield "train_judge", f"learned from it; a judge that had not said {row['verdict']}"
        for row in self._rows("data/verdicts/claims", id=claim_id, system="claimline"):
            yield "give_verdicts", f"the verdict is {row['verdict']}, and the source says {row['source_rating']}"

    def _sentences(self, stage: str, table: str, claim_id: str) -> Iterator[Hop]:
        if not (self.workspace / f"{table}.parquet").is_file():
            yield stage, "has not run"
        elif not (rows := self._rows(table, id=claim_id)):
            yield stage, "it has no evidence"
        else:
            yield from ((stage, f"[{row['source']}, {row['similarity']:.2f}] {row['text']}") for row in rows)
            if not rows[0]["bears"]:
                yield stage, "no document is close enough to bear on it"

    def _learned(self, part: str, claim: Mapping[str, Any]) -> Iterator[Hop]:
        if claim["split"] != "test" and (self.workspace / "models" / part).is_dir():
            seen = claim["fit_own"] and self._rows(f"models/{part}/trained_on", key=claim["key"])
            used = "learned from it" if claim["split"] == "train" else "was validated on it"
            yield f"train_{part}", used if seen else "did not use it"

    def _dropped(self, stage: str, folder: str, claim_id: str) -> Iterator[Hop]:
        for row in self._rows(f"data/{folder}/dropped", id=claim_id):
            yield stage, f"dropped {'the claim' if row['part'] == 'claim' else row['part']}: {row['reason']}"

    def _place(self, row: Mapping[Any, Any]) -> str:
        if row.get("corpus_title") == STAND_IN:
            return f"the {STAND_IN}, {row['file']}, row {row['row']}"
        folder = INCOMING if row["corpus"] == INCOMING_CORPUS else self.sources[row["corpus"]]
        return f"{Path(folder, row['file']).as_posix()}, row {row['row']}"

    def _rows(self, table: str, **equal: object) -> list[dict[Any, Any]]:
        path = self.workspace / f"{table}.parquet"
        if not path.is_file() or not pq.read_metadata(path).num_rows:
            return []
        filters = [(name, "==", value) for name, value in equal.items()]
        return pd.read_parquet(path, filters=filters or None).to_dict("records")


def _start(text: str) -> str:
    return text if len(text) <= 200 else f"{text[:200]}…"
