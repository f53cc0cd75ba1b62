import sys
from pathlib import Path

import pandas as pd

from claimline.corpora.incoming import CORPUS
from claimline.corpora.incoming.ledger import INCOMING, LEDGER, Ledger
from claimline.corpora.incoming.rows import BAD, TAKEN, read_incoming
from claimline.corpora.support.claims import INCOMING_CORPUS, ClaimSet, Dropped
from claimline.corpora.support.settings import IncomingSettings, IngestSettings
from claimline.tasks.support import gates
from claimline.tasks.support.corpora import write_corpus
from claimline.tasks.support.leak_gates import no_fact_checker
from claimline.tasks.support.stage import Stage

_COLUMNS = ["id", "file", "row", "text", "date", "content", "rated", "fate", "reason"]


def run(stage: Stage) -> None:
    stage.input(LEDGER.as_posix())
    spellings, settings = stage.settings(IngestSettings, "ingest").ratings, stage.settings(IncomingSettings)
    rows = read_incoming(stage.input(INCOMING.as_posix()), Ledger.read(Path()), spellings, settings.files)
    table = pd.DataFrame([[getattr(row, name) for name in _COLUMNS] for row in rows], columns=_COLUMNS)
    table = table.astype(dict.fromkeys(_COLUMNS, "str") | {"row": "int64"})
    for file, file_rows in table.groupby("file", sort=False):
        faults = file_rows.assign(fault=file_rows["reason"].where(file_rows["fate"] == BAD, "none"))
        few = f"at most {settings.bad_share:.0%} of a file's rows are bad (ingest_new.bad_share)"
        stage.gate(f"{INCOMING.as_posix()}/{file}", faults, gates.mostly("fault", "none", 1 - settings.bad_share, few))
        for bad in file_rows[file_rows["fate"] == BAD].head(3).itertuples():
            print(f"Warning: {file}, row {bad.row} is set aside: {bad.reason}", file=sys.stderr)
    stage.write("data/new/rows.parquet", table, gates.unique("file", "row"), gates.filled("id"))

    claims = [row.claim for row in rows if row.claim and row.fate == TAKEN]
    dropped = [Dropped(row.id, f"{row.file}, row {row.row}", f"the row is {row.fate}") for row in rows if row.reason]
    write_corpus(stage, "data/new", [ClaimSet(claims, dropped)], {INCOMING_CORPUS: CORPUS}, *no_fact_checker())
