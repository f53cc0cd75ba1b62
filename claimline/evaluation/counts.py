"""What each stage read, kept and left out. Rows are followed by id, so one that is lost in silence shows too."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from claimline.corpora.incoming.lots import in_whole_lots
from claimline.corpora.incoming.rows import TAKEN
from claimline.corpora.support.claims import INCOMING_CORPUS
from claimline.methods.detection.reserve import is_reserved
from claimline.system.digests import subsample

UNEXPLAINED = "no reason is recorded"
_REPEATED = "a validation or test claim repeats it"
_REVIEW = "review article"


@dataclass(frozen=True)
class LeftOut:
    reason: str
    rows: list[tuple[str, str]]
    """Each one's id, and anything more that is known of it."""


@dataclass(frozen=True)
class Count:
    stage: str
    what: str
    read: int
    kept: int
    left_out: list[LeftOut]
    """The commonest reason first."""

    @property
    def lost(self) -> int:
        return sum(len(each.rows) for each in self.left_out)


def counts_in(workspace: Path) -> list[Count]:
    """In the order of the graph. A stage whose tables are not there is passed over."""
    tables, counts = _Tables(workspace), list[Count]()
    for counted in (_ingested, _joined, _checker, _detector, _judge, _editor, _scored):
        with suppress(FileNotFoundError):
            counts.extend(counted(tables))
    return [each for each in counts if each.read]


class _Tables:
    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace

    def read(self, name: str, *columns: str) -> pd.DataFrame:
        return pd.read_parquet(self._workspace / "data" / f"{name}.parquet", columns=list(columns) or None)

    def ids(self, name: str) -> pd.Series:
        return self.read(name, "id")["id"]

    def training(self, model: str) -> dict[str, Any]:
        return json.loads((self._workspace / "models" / model / "training.json").read_bytes())

    def trained_on(self, model: str) -> int:
        return int(self.training(model)["rows"])

    def recorded(self, folder: str, claims: pd.DataFrame) -> dict[str, pd.Series]:
        """For each reason that the stage wrote down, which of the claims it holds for."""
        dropped = self.read(f"{folder}/dropped")
        return {str(reason): claims["id"].isin(rows["id"]) for reason, rows in dropped.groupby("reason")}


def _ingested(tables: _Tables) -> Iterator[Count]:
    for stage, folder in (("ingest_liar", "liar"), ("ingest_claims", "claims")):
        dropped = tables.read(f"{folder}/dropped")
        is_claim, is_review = dropped["part"] == "claim", dropped["part"] == _REVIEW
        yield _from_files(stage, "claims", tables.ids(f"{folder}/claims"), dropped[is_claim].assign(part=""))
        if folder == "claims":
            yield _from_files(stage, "documents", tables.ids("claims/documents"), dropped[~is_claim & ~is_review])
            yield _from_files(stage, f"{_REVIEW}s", tables.ids("claims/reviews"), dropped[is_review].assign(part=""))
    rows = tables.read("new/rows")
    aside = rows[rows["fate"] != TAKEN]
    aside = aside.assign(
        part=[f"{each.file}, row {each.row}: {each.reason}" for each in aside.itertuples()],
        reason=[f"the row is {fate}" for fate in aside["fate"]],
    )
    yield Count("ingest_new", "rows of data/incoming", len(rows), len(tables.ids("new/claims")), _by_reason(aside))


def _joined(tables: _Tables) -> Iterator[Count]:
    ingested = pd.concat([tables.read(f"{folder}/claims", "id") for folder in ("liar", "claims", "new")])
    claims = tables.read("splits/claims", "id", "rating")
    yield _sifted("assign_splits", "claims", ingested, claims["id"], tables.recorded("splits", ingested))
    unrated = {"it has none of the six ratings, so it serves only the judge and the editor": claims["rating"].isna()}
    reasons = tables.recorded("topics", claims) | unrated
    yield _sifted("group_topics", "claims", claims, tables.ids("topics/claims"), reasons)


def _checker(tables: _Tables) -> Iterator[Count]:
    claims = tables.read("topics/claims").query("for_checker and split == 'train'")
    reviewed, rows = (
        tables.read("topics/reviews", "id", "split").query("split == 'train'"),
        tables.trained_on("retriever"),
    )
    reasons = {
        "beyond train_retriever.claims": claims["id"].isin(reviewed["id"]),
        _REPEATED: ~claims["fit_shared"],
        "its topics are only guessed": claims["topics_from"] == "classifier",
    }
    chosen = subsample(reviewed["id"], rows)
    yield _sifted("train_retriever", "training claims", claims, chosen, reasons, f"it has no {_REVIEW}", rows)
    fit, rows = claims.loc[claims["fit_own"], "id"], tables.trained_on("checker")
    yield _sifted("train_checker", "training claims", claims, fit, {}, _REPEATED, rows)


def _detector(tables: _Tables) -> Iterator[Count]:
    claims = tables.read("topics/claims").query("split == 'train' and (for_detector or trains_detector)")
    sentences = tables.read("shortened/sentences", "id", "bears")
    reasons = {
        _REPEATED: ~(claims["for_detector"] & claims["fit_own"]),
        "it has no evidence": ~claims["id"].isin(sentences["id"]),
        "no evidence bears on it": (claims["corpus"] == INCOMING_CORPUS)
        & ~claims["id"].isin(sentences.loc[sentences["bears"], "id"]),
        "it is kept for the judge": (claims["corpus"] == "liar_plus") & claims["key"].map(is_reserved),
    }
    rows = tables.trained_on("detector")
    lot = tables.training("detector")["parameters"].get("retune_after", 1)
    tunable = in_whole_lots(claims[~pd.DataFrame(reasons).any(axis=1)], lot)["id"]
    reasons["the network waits for train_detector.retune_after new claims"] = ~claims["id"].isin(tunable)
    chosen = subsample(tunable, rows)
    yield _sifted("train_detector", "training claims", claims, chosen, reasons, "beyond train_detector.claims", rows)


def _judge(tables: _Tables) -> Iterator[Count]:
    known, read = tables.read("splits/claims"), tables.ids("readings/claims")
    claims, is_claim = known.query("trains_judge and split == 'train'"), read.isin(known["id"])
    the_detectors = claims["trains_detector"] & (claims["corpus"] != INCOMING_CORPUS) & ~claims["key"].map(is_reserved)
    reasons = tables.recorded("readings", claims) | {
        _REPEATED: ~claims["fit_shared"],
        "it is kept for the detector": the_detectors,
    }
    yield _sifted("read_evidence", "training claims", claims, read[is_claim], reasons, "beyond read_evidence.claims")
    dropped = tables.read("readings/dropped")
    unread = dropped[~dropped["id"].isin(known["id"])].assign(part="")
    yield _from_files("read_evidence", "bundled lessons", read[~is_claim], unread)


def _editor(tables: _Tables) -> Iterator[Count]:
    pairs = tables.read("paraphrases/pairs", "id")
    yield _from_files("ingest_paraphrases", "pairs", pairs["id"], tables.read("paraphrases/dropped").assign(part=""))
    yield _sifted("tag_roles", "pairs", pairs, tables.ids("roles/pairs"), {}, "beyond tag_roles.pairs")
    claims, kept = (
        tables.read("splits/claims").query("correction != '' and split == 'train'"),
        tables.ids("corrected/claims"),
    )
    yield _sifted(
        "gather_corrections",
        "corrected training claims",
        claims,
        kept[kept.isin(claims["id"])],
        {_REPEATED: ~claims["fit_shared"]},
        "beyond gather_corrections.for_editor or .for_ranker, short of a lot, too long, or without evidence on it",
    )


def _scored(tables: _Tables) -> Iterator[Count]:
    claims, rated = tables.read("splits/claims").query("split == 'test'"), tables.read("topics/claims")
    for_detector = claims["id"].isin(rated.loc[rated["for_detector"], "id"])
    seen = {"another corpus trains or validates on it": ~claims["unseen"] & ~for_detector}
    yield _sifted(
        "give_verdicts", "test claims", claims, tables.ids("verdicts/keys"), seen, "beyond give_verdicts.claims"
    )


def _from_files(stage: str, what: str, kept: Collection[str], dropped: pd.DataFrame) -> Count:
    """A reader of files keeps or records each row that it meets."""
    return Count(stage, what, len(kept) + len(dropped), len(kept), _by_reason(dropped))


def _sifted(
    stage: str,
    what: str,
    read: pd.DataFrame,
    kept: Collection[str],
    reasons: Mapping[str, pd.Series],
    otherwise: str = UNEXPLAINED,
    reported: int | None = None,
) -> Count:
    """A row that is not kept gets the first reason that holds for it. `reported` is the stage's count of the kept."""
    why = pd.Series(otherwise, read.index, dtype=object)
    for reason, holds in reversed(list(reasons.items())):
        why[holds.to_numpy(bool)] = reason
    left = read.assign(part="", reason=why.to_numpy())[~read["id"].isin(list(kept)).to_numpy()]
    return Count(stage, what, len(read), len(kept) if reported is None else reported, _by_reason(left))


def _by_reason(rows: pd.DataFrame) -> list[LeftOut]:
    groups = (
        LeftOut(str(reason), list(zip(some["id"], some["part"], strict=True)))
        for reason, some in rows.groupby("reason")
    )
    return sorted(groups, key=lambda each: -len(each.rows))
