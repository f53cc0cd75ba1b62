"""The proof that nothing which gives a rating away is among the checker's evidence."""

from claimline.corpora.support.leaks import FACT_CHECKER_URL, MAX_REVIEW_SHARE, QUOTED_RATING
from claimline.tasks.support import gates


def no_fact_checker() -> list[gates.Expectation]:
    return [
        gates.never_matches("source", FACT_CHECKER_URL, "no document is a fact-checker's own page"),
        gates.never_matches("text", QUOTED_RATING, "no document quotes a fact-checker or a rating"),
    ]


def no_review() -> gates.Expectation:
    return gates.between("review_share", 0, MAX_REVIEW_SHARE, "no document repeats its claim's review article")
