"""The rated claims that users drop in data/incoming."""

from claimline.corpora.support.corpus import Corpus

CORPUS = Corpus(
    title="incoming claims",
    credit="rated claims from the workspace's data/incoming",
    terms="their owner's",
    trains=["detector", "checker", "judge"],
    files=["*"],
    obtain="Put a table with the columns claim, evidence and rating there",
    shares_evidence=True,
)
