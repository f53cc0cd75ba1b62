"""From a half-true or false claim to its smallest correction: mask, fill, guard, filter."""

from collections.abc import Sequence
from pathlib import Path

from claimline.inference.models.encoder import Encoder
from claimline.inference.models.infiller import Infiller
from claimline.inference.models.nli import Nli
from claimline.inference.models.rewriter import Rewrite, Rewriter
from claimline.methods.detection.detector import Detector
from claimline.methods.editing.filtering import paper_choice, supported_choice
from claimline.methods.editing.guards import objection
from claimline.methods.editing.maskers import filled_candidates, learned_candidates, masked_claims
from claimline.methods.editing.settings import EditSettings
from claimline.records import Case, joined
from claimline.text.parses import Parser

CORRECTED_VERDICTS = ("half-true", "false")


class Corrector:
    def __init__(
        self,
        editor: Path,
        detector: Detector,
        nli: Nli,
        encoder: Encoder,
        parser: Parser | None,
        settings: EditSettings,
    ) -> None:
        """Only the paper's masker needs a parser."""
        self._rewriter, self._infiller = Rewriter(editor, nli.runtime), Infiller(editor, nli.runtime)
        self._detector, self._nli, self._encoder, self._parser = detector, nli, encoder, parser
        self._settings = settings

    def correct(self, cases: Sequence[Case], verdicts: Sequence[str]) -> list[str | None]:
        """None where the verdict needs no correction, or no candidate will do."""
        rows = [row for row, verdict in enumerate(verdicts) if verdict in CORRECTED_VERDICTS and cases[row].sentences]
        chosen = dict(zip(rows, self._edit([cases[row] for row in rows]), strict=True)) if rows else {}
        return [chosen.get(row) for row in range(len(cases))]

    def _edit(self, cases: Sequence[Case]) -> list[str | None]:
        candidates = [
            [(text, score) for text, score in rewrites if not objection(text, case.claim, joined(case.sentences))]
            for case, rewrites in zip(cases, self._candidates(cases), strict=True)
        ]
        if self._settings.filter == "paper":
            return paper_choice(cases, candidates, self._detector)
        return supported_choice(cases, candidates, self._detector, self._nli, self._settings)

    def _candidates(self, cases: Sequence[Case]) -> list[list[Rewrite]]:
        if self._settings.masker == "learned":
            return learned_candidates(cases, self._rewriter, self._settings.beams)
        assert self._parser is not None
        masked = masked_claims(cases, self._parser, self._nli, self._encoder)
        return filled_candidates(masked, self._infiller, self._settings.beams)
