"""A table of results repeats each claim beside a verdict, and would confirm whatever was said before."""

import re

from claimline.documents.content import Content, Kind

_RESULT_CELL = re.compile(r"\bclaimline_[a-z_]+: ", re.IGNORECASE)


def holds_results(content: Content) -> bool:
    return any(each.kind is Kind.ROW and _RESULT_CELL.search(each.text) for each in content.segments)
