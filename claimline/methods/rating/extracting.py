"""The extractive arguer: a document's retrieved sentences, word for word, with their stance."""

from collections.abc import Sequence

from claimline.inference.models.nli import Nli
from claimline.methods.rating.argument import Argument, Round


def extract(arguments: Sequence[Sequence[Argument]], nli: Nli, stances: int | None) -> None:
    """The text has one sentence a line. The stance is that of the sentence most like the claim."""
    for argument in (argument for of_case in arguments for argument in of_case):
        argument.rounds.append(Round("\n".join(each.text for each in argument.excerpt), "It is a quotation.", True))
    judged = [argument for of_case in arguments for argument in of_case[:stances]]
    found = nli.infer([(argument.nearest.text, argument.claim) for argument in judged], "judging stances")
    for argument, inference in zip(judged, found, strict=True):
        argument.stance = inference.stance
