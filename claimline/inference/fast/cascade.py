"""A classifier in int8, which leaves its close calls to the same classifier in int16."""

from typing import Any

from torch import Tensor

from claimline.inference.fast.bert import Bert
from claimline.inference.fast.int8 import Calibration
from claimline.inference.fast.packing import Tokens

_ERRORS_TO_BE_SURE = 5


class Cascade:
    def __init__(self, network: Any, tokens: Tokens, kinds: Tokens | None) -> None:
        """The texts also show how far int8 errs on this network. The more it does, the more calls count as close."""
        calibration = Calibration()
        right = Bert(network, calibration.observing).logits(tokens, kinds)
        self._cheap, self._dear = Bert(network, calibration.in_int8), Bert(network, calibration.in_int16)
        self._sure_from = _ERRORS_TO_BE_SURE * float((self._cheap.logits(tokens, kinds) - right).square().mean().sqrt())

    def logits(self, tokens: Tokens, kinds: Tokens | None = None) -> Tensor:
        logits = self._cheap.logits(tokens, kinds)
        first, second = logits.topk(2).values.T
        if close := (first - second < self._sure_from).nonzero()[:, 0].tolist():
            logits[close] = self._dear.logits([tokens[row] for row in close], kinds and [kinds[row] for row in close])
        return logits
