"""As much of English verbs as is needed to find a sentence's subject, and to change it."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


COPULAS = word_set("is was are were remains remain became")
PLURAL_VERBS = word_set("are were have do")
SINGULAR_VERBS = word_set("is was has does")
_MODALS = word_set("can cannot could will won't would shall should may might must")
_IRREGULAR_PAST = word_set(
    "became began bought broke brought built came chose cost cut did drew drove fell felt fought found gave got grew "
    "had held hit kept knew led left lost made meant met paid put ran rose said sat saw sent set shut sold spent spoke "
    "stood struck taught thought threw told took understood was went were won wore wrote"
)
_PRESENT = word_set(
    "affect allow appear ban believe belong bring build buy carry cause come consist contain cost cover create cut "
    "depend earn employ exist feature follow get give go grow handle help hold include involve keep know lead lie live "
    "make mean need occur offer operate oppose own pay produce protect provide raise reach receive refer remain "
    "represent require run save say seem sell serve show specialize spend stand suggest support take teach tend think "
    "use vote want work argue claim deny insist like love promise talk tell"
)
_ADVERBS = word_set("also never always already just still then now first once even often later not currently")
_NOT_PAST = re.compile(r"(?:eed|\bred|\bbed|hundred|sacred)\Z")


def third_person(verb: str) -> str:
    if irregular := {"am": "is", "are": "is", "were": "was", "have": "has"}.get(verb.removesuffix("n't")):
        return irregular + "n't" * verb.endswith("n't")
    if verb == "don't":
        return "doesn't"
    return re.sub(r"(?<=[^aeiou])y\Z", "ie", verb) + ("es" if re.search(r"(?:o|s|ch|sh|x)\Z", verb) else "s")


_THIRD_PERSON = frozenset(map(third_person, _PRESENT))
_AUXILIARIES = PLURAL_VERBS | SINGULAR_VERBS | _MODALS | {"am", "had", "did"}


def is_past(word: str) -> bool:
    return word in _IRREGULAR_PAST or (word.islower() and word.endswith("ed") and not _NOT_PAST.search(word))


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.islower() and word.endswith(("ally", "ely", "tly", "dly", "sly", "lly", "rly")))


def is_auxiliary(word: str) -> bool:
    return word in _AUXILIARIES or word.removesuffix("n't") in _AUXILIARIES


def is_verb_after(word: str, before: str) -> bool:
    """Many verbs are nouns too, so one in the present must agree with the word before it."""
    return is_auxiliary(word) or is_past(word) or word in (_PRESENT if before.endswith("s") else _THIRD_PERSON)


def after_one_subject(verb: str) -> str | None:
    """What the verb after "I" or "we" becomes after a name. None for a word that is no known verb."""
    if verb.removesuffix("n't") in {"am", *PLURAL_VERBS}:
        return third_person(verb)
    if is_auxiliary(verb) or is_past(verb):
        return verb
    return third_person(verb) if verb in _PRESENT else None
