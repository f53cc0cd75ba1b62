"""What raters are asked ("Beware of deception", sections 3.1.1 and 5.3.2)."""

from typing import NamedTuple


class Question(NamedTuple):
    answers: dict[str, int]
    guide: str


_SCALE = {"1": 1, "2": 2, "3": 3}

QUESTIONS = {
    "corrections": {
        "fluency": Question(_SCALE, "1 for broken grammar, 2 for clumsy, 3 for fluent"),
        "edit_correctness": Question(
            _SCALE, "1 if the wrong part changed, 2 for the right part badly changed, 3 if right"
        ),
    },
    "shortening": {
        "suffices": Question(
            {"yes": 1, "no": 0, "y": 1, "n": 0, "1": 1, "0": 0, "true": 1, "false": 0},
            "yes if the shortened justification is enough to reach the verdict, and otherwise no",
        )
    },
}
