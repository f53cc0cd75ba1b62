"""The people and things that a sentence speaks of, found by capitals and function words."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from claimline.methods.spotting import verbs
from claimline.methods.spotting.verbs import word_set

FUNCTION_WORDS = ENGLISH_STOP_WORDS - word_set("bill fire system mill interest amount detail part name side")
TITLES = word_set(
    "mr mrs ms miss dr sir dame lord lady prof professor president senator sen rep representative governor gov mayor "
    "councillor minister secretary chancellor judge justice king queen prince princess pope captain capt congressman "
    "congresswoman chairman chairwoman commissioner"
)
ROLES = TITLES | word_set("opponent predecessor director chair leader owner founder spokesman spokeswoman author")
_KIN = "|".join(sorted(ROLES | word_set("mother father wife husband son daughter brother sister friend deputy")))
_NOT_PEOPLE = word_set(
    "act agency airport association authority bank bay bill board bridge center centre city college commission "
    "committee company congress corporation council county court cup department district east fund group hall hospital "
    "house inc institute island kingdom lake law library ltd ministry museum national new north office park party plan "
    "prize program project republic river road san school senate service south state states street union united "
    "university valley war west world america american god"
)
_TIMES = word_set(
    "january february march april may june july august september october november december monday tuesday wednesday "
    "thursday friday saturday sunday today yesterday tonight last"
)
_PLURALS = word_set("people children men women police")
_DETERMINERS = word_set("the a an this that these those my our")
_PREPOSITIONS = word_set(
    "about according across after against among as at before between by despite during for from in into of on over "
    "since through to under until with within without"
)
_CAPITALISED = r"(?:(?:[A-Z]\.)+|(?:Mrs?|Ms|Dr|Prof|Sen|Rep|Gov|Capt|St)\.|[A-ZÀ-Þ](?:\w|[-&]\w|'(?!s\b)(?=[A-Z]))*)"
NAME = rf"{_CAPITALISED}(?: (?:(?:de|van|von|bin|da|del) )?{_CAPITALISED}){{0,6}}"
_NAMES = re.compile(rf"(?<![\w'-]){NAME}")
_QUOTED = r'["“][^"“”]{1,80}["”]'
_TOKEN = re.compile(rf"{_QUOTED}|\([^()]{{0,80}}\)|{_CAPITALISED}(?:'s)?|[\w$£€](?:[\w%'-]|[.,]\d)*|[^\w\s]")
_NAMED_LAST = re.compile(rf"(?:the )?(?:{_QUOTED}|{NAME})(?=\s*(?:[.,(]|by |\Z))")
_SINGLED_OUT = re.compile(rf"{_NAMED_LAST.pattern}|the (?:[a-z-]+ ){{0,2}}[a-z-]+(?=[.,]|\Z)")
_SUPERLATIVE = re.compile(r"[Tt]he (?:most|\w{3,}est) ")
_OPENER = re.compile(
    rf"(?:(?:{'|'.join(sorted(_PREPOSITIONS))}|when|while|although|if|last|today|yesterday|\w+ly)\b.{{0,100}}?, )?",
    re.IGNORECASE,
)
_SUBJECT_WORDS = 9


class Clause(NamedTuple):
    subject: str
    verb: str
    rest: str

    @property
    def plural(self) -> bool:
        if self.verb in verbs.PLURAL_VERBS | verbs.SINGULAR_VERBS:
            return self.verb in verbs.PLURAL_VERBS
        return is_plural(self.subject)

    @property
    def topic(self) -> str:
        """Of "the largest ferry is the Averly Star", that is the name."""
        pattern = _SINGLED_OUT if _SUPERLATIVE.match(self.subject) else _NAMED_LAST
        named = pattern.match(self.rest) if self.verb in verbs.COPULAS else None
        return named[0] if named and head_of(self.subject).islower() and " " in self.subject else self.subject


def main_start(sentence: str) -> int:
    """Where the main clause starts, after an opening such as "In 2020,"."""
    found = _OPENER.match(sentence)
    return found.end() if found else 0


def main_clause(sentence: str) -> Clause | None:
    """None where the subject's end cannot be told."""
    tokens = list(_TOKEN.finditer(sentence, main_start(sentence)))
    end, aside = None, False
    for at, (before, token) in enumerate(pairwise(tokens), 1):
        word = token[0]
        if word == "," or word.startswith("("):
            end, aside = end or before.end(), aside != (word == ",")
        elif aside:
            continue
        elif before[0].lower() not in _DETERMINERS | _PREPOSITIONS and verbs.is_verb_after(word, before[0]):
            following = tokens[at + 1][0] if at + 1 < len(tokens) else ""
            if word.endswith("ed") and following == "by":
                return None
            # As in "the largest bottled water brand".
            if word.endswith("ed") and (before[0].endswith("est") or tokens[max(0, at - 2)][0] == "most"):
                continue
            subject = sentence[tokens[0].start() : end or before.end()]
            return Clause(subject, word, sentence[token.end() :].strip())
        elif (
            verbs.is_adverb(word) and before[0].lower() not in (*_DETERMINERS, "most") and not before[0].endswith("'s")
        ):
            end = end or before.end()
        elif end or at >= _SUBJECT_WORDS or word in ("that", "which", "who", ":", ";"):
            return None
    return None


def first_object(clause: Clause) -> str | None:
    """Such as "a new bridge". Not that of a copula, which only describes the subject."""
    words = [token[0] for token in _TOKEN.finditer(clause.rest[:200])]
    if clause.verb in verbs.COPULAS:
        return None
    while words and (verbs.is_past(words[0]) or verbs.is_adverb(words[0])):
        words.pop(0)
    if not words or words[0] not in _DETERMINERS:
        return None
    taken = words[:1]
    for word in words[1:6]:
        if word in FUNCTION_WORDS or word in _TIMES or not word[0].isalnum():
            break
        taken.append(word)
    return " ".join(taken) if len(taken) > 1 else None


def head_of(phrase: str) -> str:
    words = phrase.split()
    return next((before for before, word in pairwise(words) if word in _PREPOSITIONS), words[-1])


def is_plural(phrase: str) -> bool:
    head = head_of(phrase)
    return " and " in phrase or head.lower() in _PLURALS or bool(re.search(r"[^sui']s\Z", head) and not is_name(phrase))


def is_name(phrase: str) -> bool:
    """A sentence's first word has a capital anyway."""
    return bool(_NAMES.fullmatch(phrase)) and (" " in phrase or not phrase.endswith("s"))


def names(sentence: str) -> Iterator[tuple[str, str]]:
    """Each with the word before it."""
    for found in _NAMES.finditer(sentence):
        words, before = found[0].split(), "".join(sentence[max(0, found.start() - 20) : found.start()].split()[-1:])
        while words and words[0].lower() in FUNCTION_WORDS | _TIMES | _PREPOSITIONS and words[0] != "US":
            before = words.pop(0)
        if words:
            yield " ".join(words), before.lower()


def people(sentence: str) -> list[str]:
    """The names that may be a person's, and a subject such as "my opponent"."""
    clause = main_clause(sentence)
    subject = clause.topic.removesuffix("'s") if clause else ""
    found = [name for name, before in names(sentence) if _may_be_a_person(name, before, leads=name == subject)]
    # "Reed's opponent" is not Reed.
    found = [
        owned[0] if (owned := re.search(rf"{re.escape(name)}'s (?:{_KIN})\b", sentence)) else name for name in found
    ]
    if subject and head_of(subject) in ROLES and not any(name in subject for name in found):
        found.insert(0, subject)
    return list(dict.fromkeys(found))


def _may_be_a_person(name: str, before: str, *, leads: bool) -> bool:
    words = name.lower().replace(".", "").split()
    if words[-1] in _NOT_PEOPLE | TITLES or before.endswith(('"', "“")):
        return False
    if TITLES.intersection(words):
        return True
    is_plain = (
        not _NOT_PEOPLE.intersection(words) and not name.isupper() and before not in ("the", "a", "an", "in", "at")
    )
    return is_plain and (1 < len(words) <= 3 or (leads and is_name(name)))
