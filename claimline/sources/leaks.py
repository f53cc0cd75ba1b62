"""Evidence that gives the rating away. It is kept from training and scoring, and never filtered at `check`."""

import re

FACT_CHECKER_URL = (
    r"(?i)politifact|punditfact|fact[-_]?check|snopes|truthorfiction|fullfact\.org|leadstories|checkyourfact"
    r"|polygraph\.info|africacheck|hoax-slayer|truth-o-meter|pinocchio"
)
QUOTED_RATING = (
    r"(?i)politi-?fact|punditfact|truth-o-meter|fact[- ]?check|snopes|pinocchios?\b|pants[- ]on[- ]fire"
    r"|\b(?:mostly|half|barely)[- ](?:true|false)\b"
    r"|\b(?:rate[sd]?|rating|ruled)\b[^.]{0,40}\b(?:true|false)\b"
)


def leak_in(url: str, text: str) -> str | None:
    if re.search(FACT_CHECKER_URL, url):
        return "a fact-checker's own page"
    if re.search(QUOTED_RATING, text):
        return "quotes a fact-checker or a rating"
    return None
