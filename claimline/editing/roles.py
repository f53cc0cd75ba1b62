"""Semantic roles from phrase order: a rule-based stand-in for the paper's AllenNLP labeller."""

from claimline.editing.parsing import Phrase, parse

Frame = list[tuple[str, int, int]]

_FORMS_OF_BE = {"am", "is", "are", "was", "were", "be", "been", "being"}


def tag_roles(sentence: str) -> str:
    """Write the frame with the most roles into the sentence, as in `[ARG0: The city] [V: cut] [ARG1: taxes].`"""
    phrases = parse(sentence)
    frames = [_frame(phrases, at) for at, phrase in enumerate(phrases) if phrase.kind == "VP"]
    for role, start, end in reversed(max(frames, key=len, default=[])):
        sentence = f"{sentence[:start]}[{role}: {sentence[start:end]}]{sentence[end:]}"
    return sentence


def _frame(phrases: list[Phrase], verb: int) -> Frame:
    words = phrases[verb].words
    # The subject of a passive or of "to be" does not act.
    inert = any(word.text.lower() in _FORMS_OF_BE for word in words) and words[-1].tag != "VBG"
    subject, complement = ("ARG1", "ARG2") if inert else ("ARG0", "ARG1")
    kinds = [*(phrase.kind for phrase in phrases), "", ""]
    frame: Frame = []
    if verb and kinds[verb - 1] == "NP":
        first = verb - 1
        while first >= 2 and kinds[first - 2 : first] == ["NP", "PP"]:
            first -= 2
        frame.append((subject, phrases[first].span[0], phrases[verb - 1].span[1]))
    frame.append(("V", *phrases[verb].span))
    at = verb + 1
    if kinds[at] in ("NP", "ADJP"):
        frame.append((complement, *phrases[at].span))
        at += 1
    while kinds[at : at + 2] == ["PP", "NP"]:
        frame.append(("ARGM", phrases[at].span[0], phrases[at + 1].span[1]))
        at += 2
    return frame
