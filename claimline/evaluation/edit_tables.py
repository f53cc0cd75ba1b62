"""The editors' figures as tables, for a run's report and for the study's."""

from collections.abc import Mapping
from typing import Any

from claimline.evaluation.headlines import shown
from claimline.evaluation.table import Table

_ON_LIAR = {
    "edited": "share corrected",
    "bleu_of_edits": "content preservation",
    "judged_true": "disinfo-debunk",
    "supported_of_edits": "corrections supported",
}
_WITH_REFERENCES = {
    "edited": "share corrected",
    "sari": "SARI",
    "exact": "same words",
    "supported": "claims made supported",
}
_TABLES = {
    "liar_plus": ("Corrections of LIAR-PLUS's half-true and false test claims", _ON_LIAR),
    "liar_plus_whole": ("Corrections of all its half-true and false claims, training split included", _ON_LIAR),
    "fever_symmetric": ("Corrections of symmetric FEVER's refuted claims (validation)", _WITH_REFERENCES),
    "defacto": ("Corrections of DeFacto's wrong summaries", _WITH_REFERENCES),
    "vitaminc": ("Corrections of VitaminC's refuted claims", _WITH_REFERENCES),
    "fever_supported": ("Needless corrections of its supported claims", {"edited": "share corrected"}),
}


def edit_tables(figures: Mapping[str, Any]) -> list[Table]:
    return [
        Table(
            title,
            ["", "claims", *columns.values()],
            [
                [system, f"{scores['claims']:,}", *(shown(scores[name]) for name in columns)]
                for system, scores in figures[corpus].items()
            ],
        )
        for corpus, (title, columns) in _TABLES.items()
        if corpus in figures
    ]
