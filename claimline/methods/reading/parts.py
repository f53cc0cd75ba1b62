"""A claim that asserts two things is read as two, and as a whole."""

import re

from claimline.methods.reading.words import stems
from claimline.text.sentences import split_sentences

MOST_PARTS = 3

_HELPERS = "is are was were has have had will would can could does do did must may cannot"
_PAST = (
    "became began bought broke brought built came chose cost cut drew drove fell fought found gave got grew held kept "
    "knew led left lost made met paid put ran rose said sang sat saw sent set shot shut sold spent spoke stood struck "
    "taught threw told took went won wrote"
)
_PRESENT = (
    "takes makes runs gives holds serves employs offers remains includes contains covers costs pays owns lives works "
    "plays leads provides produces carries operates supports opposes spends earns gets needs uses kills causes"
)
_VERB = rf"(?:{'|'.join(f'{_HELPERS} {_PAST} {_PRESENT}'.split())}|[a-z]{{2,}}[a-df-z]ed)\b"
_ADVERB = r"(?:(?:now|also|then|later|still|never|soon|[a-z]+ly) )?"
_FIRST_VERB = re.compile(rf" (?={_ADVERB}{_VERB})")
_JOINT = re.compile(r",? (?:and|but|yet|while) |[;:] ")
_SUBORDINATE = re.compile(
    r"\b(?:that|who|which|if|whether|when|because|between|both|said|says|not|no|never)\b", re.IGNORECASE
)
_PRONOUN = re.compile(r"(?:he|she|it|they) ", re.IGNORECASE)
_PERSON = re.compile(r"s?he ", re.IGNORECASE)
_SUBJECT_WORDS = 7
_FEWEST_STEMS = 2


def parts_of(claim: str) -> list[str]:
    """Each with its subject. A claim that cannot be split safely is its own only part."""
    sentences = split_sentences(claim)
    if " ".join(each.strip() for each in sentences) != claim or any(each[0].islower() for each in sentences[1:]):
        return [claim]
    parts = [part for sentence in sentences for part in _clauses(sentence)]
    if not 1 < len(parts) <= MOST_PARTS or min(len(stems(part)) for part in parts) < _FEWEST_STEMS:
        return [claim]
    # In "Police arrested the suspect and he confessed", "he" is not the subject. Only a person's name surely is.
    subject = subject_of(parts[0])
    subject = subject if not _PERSON.match(parts[1]) or (" " in subject and subject.istitle()) else ""
    named = [
        f"{subject} {part[found.end() :]}" if subject and (found := _PRONOUN.match(part)) else part
        for part in parts[1:]
    ]
    return [f"{part[0].upper()}{part[1:].rstrip(' .,;')}." for part in (parts[0], *named)]


def _clauses(sentence: str) -> list[str]:
    for joint in _JOINT.finditer(sentence):
        left, right = sentence[: joint.start()], sentence[joint.end() :]
        subject = subject_of(left)
        closed = left.count('"') % 2 == 0 and left.count("(") == left.count(")")
        if not subject or not closed or _SUBORDINATE.search(left) or len(stems(left[len(subject) :])) < _FEWEST_STEMS:
            continue
        if re.match(_ADVERB + _VERB, right):
            # In "was born in Oslo and raised in Bergen", the second verb needs the first one's helper.
            if re.match(r" (?:has|have|had) (?![a-z]+(?:ed|en|n)\b)", left[len(subject) :]) and right.split()[
                0
            ].endswith("ed"):
                continue
            modal = re.match(r" (?:will|would|can|could|may|must)\b", left[len(subject) :])
            if modal and right.split()[0] not in _HELPERS.split():
                return [left, *_clauses(f"{subject}{modal[0]} {right}")]
            helper = re.match(rf" (?:was|were|is|are|has been|have been)(?= {_VERB}| born)", left[len(subject) :])
            shared = helper[0] if helper and re.match(r"[a-z]+ (?:in|by|at|on|to|as|with|for)\b", right) else ""
            return [left, *_clauses(f"{subject}{shared} {right}")]
        if (joint[0][0] != " " or _PRONOUN.match(right)) and subject_of(right):
            return [left, *_clauses(right)]
    return [sentence]


def first_verb_at(clause: str) -> int | None:
    """Where its first verb that is known as one begins."""
    verb = re.search(rf"(?<= ){_VERB}", clause)
    return verb.start() if verb else None


def subject_of(clause: str) -> str:
    """All before its first verb, if that is short."""
    verb = _FIRST_VERB.search(clause)
    subject = clause[: verb.start()] if verb else ""
    last = subject.lower().rpartition(" ")[2]
    ends_well = last not in ("the", "a", "an", "to", "of", "who", "that", "which", "newly", "recently", "highly")
    return subject if ends_well and len(subject.split()) <= _SUBJECT_WORDS else ""
