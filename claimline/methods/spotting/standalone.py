"""Make each sentence stand alone, with words of the text before it. An unclear word is left as it is."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator

from claimline.methods.spotting import verbs
from claimline.methods.spotting.mentions import (
    FUNCTION_WORDS,
    NAME,
    ROLES,
    TITLES,
    first_object,
    head_of,
    is_name,
    is_plural,
    main_clause,
    main_start,
    names,
    people,
)
from claimline.methods.spotting.speaker import Speaker

_CONNECTIVES = re.compile(
    r"(?:\d{1,2}[.)] |(?:and|but),? |"
    r"(?:so|now|well|look|yes|no|yet|also|thus|hence|however|therefore|moreover|furthermore|indeed"
    r"|additionally|meanwhile|instead|overall|finally|nevertheless|nonetheless|consequently|similarly|you know"
    r"|of course|in (?:fact|addition|contrast|summary|conclusion|short)|for (?:example|instance)|as a result"
    r"|on the other hand), )++(?!and |but )",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r'("[^"]*(?:"|\Z)|“[^”]*(?:”|\Z))')
_PERSONAL = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|him)\b")
_IMPERSONAL = re.compile(r"(it|its|they|their)\b(?P<short>'re|'ve)?", re.IGNORECASE)
_EMPTY_IT = re.compile(
    r"it(?:'s| is| was| has been| (?:would|will|may|can|should|must) be| seems| appears| turns out| takes| took)"
    r"(?: (?!used|designed|built|sold|sent|given|meant|moved|\w+ed to)[\w-]+){0,4} "
    r"(?:that|to|whether|how|if|when|why|time|\w+ing that)\b",
    re.IGNORECASE,
)
_DEFINITE = re.compile(r"\b(?P<article>[Tt]h(?:e|is|at|ese|ose)) (?P<noun>[a-z]{3,})\b(?P<next>'s| [\w']+|[.,;]|\Z)")
_KIND = re.compile(r"(?:an?|the) (?:[\w-]+ ){0,4}?([a-z]+)(?= (?:that|which|who|in|of|by|for|with|\w+ed)\b|[.,])")
_SYNONYMS = {"act": ("bill", "law", "legislation"), "bill": ("legislation",), "inc": ("company",), "ltd": ("company",)}
_GENDERS = dict.fromkeys(("mr", "sir", "lord", "king", "prince"), "he") | dict.fromkeys(
    ("mrs", "ms", "miss", "dame", "lady", "queen", "princess"), "she"
)
# "The time" and "the world" are seldom the one that was last described.
_GENERAL = verbs.word_set("time year day week month way world fact truth end rest past future number country people")
_BEFORE_A_PLACE = verbs.word_set("in at to from of the near")
_ARTICLES = verbs.word_set("the a an my our")
_PRONOUNS = verbs.word_set("i we you he she it they there this that these those one what who some many most all")
_SENTENCES_FOR_A_PERSON, _SENTENCES_FOR_A_THING = 3, 12


def standing_alone(sentences: Iterable[tuple[str, str | None]]) -> Iterator[str]:
    """Takes each sentence with its speaker, in the document's order."""
    context, speakers = _Context(), dict[str | None, Speaker]()
    for sentence, label in sentences:
        speaker = speakers.setdefault(label, Speaker(label))
        plain = re.sub(r"(?<=\w)\u2019(?=\w)", "'", sentence)
        opening = _CONNECTIVES.match(plain)
        text = plain[opening.end() :] if opening and opening.end() < len(plain) else plain
        speaker.hear(text)
        context.turn_to(speaker.name)
        for resolve in (context.things, context.surnames, context.persons, context.subject, speaker.resolve):
            text = _outside_quotations(text, resolve, only_first=resolve != speaker.resolve)
        if text != plain and text.split()[0].islower():
            text = text[0].upper() + text[1:]
        context.add(text)
        yield sentence if text == plain else text


def _outside_quotations(text: str, change: Callable[[str], str], *, only_first: bool) -> str:
    pieces = _QUOTATION.split(text)
    return "".join(each if at % 2 or (at and only_first) else change(each) for at, each in enumerate(pieces))


class _Context:
    def __init__(self) -> None:
        self._sentences: deque[str] = deque(maxlen=_SENTENCES_FOR_A_PERSON)
        self._things: deque[dict[str, set[str]]] = deque(maxlen=_SENTENCES_FOR_A_THING)
        self._genders: dict[str, str] = {}
        self._full_names: dict[str, str | None] = {}
        """By surname. None where two people share it."""
        self._last_topic: dict[bool, str] = {}
        self._new_topic: dict[bool, str] = {}
        self._speaker: str | None = None
        self._speakers: set[str | None] = set()

    def turn_to(self, speaker: str | None) -> None:
        self._speaker = speaker
        self._speakers.add(speaker)

    def add(self, sentence: str) -> None:
        self._sentences.appendleft(sentence)
        self._things.appendleft(_described_in(sentence))
        for name in people(sentence):
            if " " in name and re.fullmatch(NAME, name):
                self._note_full_name(name)
        self._last_topic, self._new_topic = self._new_topic, {}

    def surnames(self, text: str) -> str:
        """Not after "in" or "the", where it may be a place's name."""
        for name, before in names(text):
            full = self._full_names.get(name)
            if full and full not in text and before not in _BEFORE_A_PLACE and text.count(name) == 1:
                return text.replace(name, full)
        return text

    def persons(self, text: str) -> str:
        """Only the first pronoun, since the others then have their antecedent in the sentence."""
        if not (found := _PERSONAL.search(text)):
            return text
        before, word, after = text[: found.start()], found[0].lower(), text[found.end() :]
        gender = "she" if word in ("she", "her") else "he"
        in_sentence = ROLES.intersection(before.lower().split()) or any(
            word not in _BEFORE_A_PLACE for _, word in names(before)
        )
        # "In his budget, Ellis cut ..." points forward.
        points_forward = found.start() < main_start(text) and people(text[main_start(text) :])
        if in_sentence or points_forward or not (name := self._person(gender)) or name.split()[-1] in text:
            return text
        self._genders[name] = gender
        following = re.match(r" (\w+)", after)
        owns = word == "his" or (word == "her" and following and following[1] not in FUNCTION_WORDS - {"first", "own"})
        return before + _inside(name) + "'s" * bool(owns) + after

    def subject(self, text: str) -> str:
        """An "it" or a "they" that opens the main clause goes on with the last sentence's topic."""
        start = main_start(text)
        found = _IMPERSONAL.match(text, start)
        if not found or not self._sentences or _EMPTY_IT.match(text, start) or main_clause(text[: max(0, start - 2)]):
            return text
        word = found[1].lower()
        plural = word in ("they", "their")
        if not (topic := self._last_topic.get(plural) or self._topic(plural=plural)):
            return text
        self._new_topic = {plural: topic}
        ending = "'s" * (word in ("its", "their")) + {"'re": " are", "'ve": " have"}.get(found["short"], "")
        ending = "'" if ending == "'s" and topic.endswith("s") else ending
        return text[:start] + _inside(topic) + ending + text[found.end() :]

    def things(self, text: str) -> str:
        """A bare "the bill" becomes the one bill that was lately named or described."""

        def fuller(found: re.Match[str]) -> str:
            noun, following = found["noun"], found["next"].strip()
            points_back = found["article"].lower() != "the"
            is_bare = (
                following in ("", "'s", ".", ",", ";", "in", "to", "and", "with", "on", "at", "by")
                or verbs.is_verb_after(following, noun)
                or verbs.is_adverb(following)
            )
            is_conjunction = found["article"] == "that"
            lately = (things[noun] for things in self._things if noun in things)
            known = next(lately, set()) if points_back else set().union(*lately)
            known = {each for each in known if not each.islower()} or known
            if not is_bare or is_conjunction or len(known) != 1 or noun in _described_in(text[: found.start()]):
                return found[0]
            (phrase,) = known
            if following in ("'s", "and") and head_of(phrase) != phrase.split()[-1]:
                return found[0]
            return found[0] if phrase.removeprefix("the ") in text else phrase + found["next"]

        return _DEFINITE.sub(fuller, text)

    def _note_full_name(self, name: str) -> None:
        def own(full: str) -> set[str]:
            return {word for word in full.lower().replace(".", "").split() if word not in TITLES}

        known = self._full_names.setdefault(surname := name.split()[-1], name)
        if known and not own(name) <= own(known):
            self._full_names[surname] = name if own(known) <= own(name) else None

    def _person(self, gender: str) -> str | None:
        for age, sentence in enumerate(self._sentences):
            named = dict.fromkeys(self._full_names.get(name) or name for name in people(sentence))
            fitting = [name for name in named if self._gender(name) in (None, gender) and name != self._speaker]
            if not fitting:
                continue
            first, clause = fitting[0], main_clause(sentence)
            leads = bool(clause and clause.topic.split()[-1] in first)
            if any(not _qualifies(name, sentence) for name in fitting[1:]) or (fitting[1:] and not leads):
                return first if leads and first in self._genders else None
            # One word, or a name that is only mentioned, may as well be a country's or a firm's.
            is_sure = first in self._genders or ROLES.intersection(first.lower().replace(".", "").split())
            is_likely = " " in first and (leads or not (age or _qualifies(first, sentence) or first.endswith("s")))
            return first if is_sure or is_likely else None
        return None

    def _gender(self, name: str) -> str | None:
        return self._genders.get(name) or _GENDERS.get(name.split()[0].lower().rstrip("."))

    def _is_the_only_name(self, topic: str) -> bool:
        sentence = self._sentences[0]
        return is_name(topic) and not any(is_plural(word) for word in re.findall(r"\b[a-z]{4,}\b", sentence))

    def _topic(self, *, plural: bool) -> str | None:
        if not (clause := main_clause(self._sentences[0])):
            return None
        topic, thing = clause.topic, first_object(clause)
        words = topic.lower().replace(".", "").split()
        is_person = words[0] in TITLES or head_of(topic) in ROLES or words[0] in ("i", "we")
        is_person = is_person or topic in self._genders or any(name and topic.endswith(name) for name in self._speakers)
        candidates = [thing] if thing and is_plural(thing) == plural else []
        # A team or a band is "they" too.
        if not is_person and (clause.plural == plural or (plural and not candidates and self._is_the_only_name(topic))):
            candidates.append(topic if words[0] not in FUNCTION_WORDS - _ARTICLES | _PRONOUNS else "")
        return candidates[0] if len(candidates) == 1 else None


def _qualifies(name: str, sentence: str) -> bool:
    """As in "the head of Corrin Mills"."""
    return bool(re.search(rf"\b(?:of|from|for) {re.escape(name)}", sentence))


def _described_in(sentence: str) -> dict[str, set[str]]:
    """By a bare noun, the fuller phrases for it: "the Clean Rivers Act", "the housing bill"."""
    found: dict[str, set[str]] = defaultdict(set)
    for name, before in names(sentence):
        head = name.split()[-1].lower().rstrip(".")
        for noun in (head, *_SYNONYMS.get(head, ())) if " " in name else ():
            found[noun].add("the " * (before == "the") + name)
    for article in re.finditer(r"\b(?:[Tt]he|[Aa]n?) (?=((?:[\w-]+ ){0,4}[\w-]+))", sentence):
        words: list[str] = []
        for word in article[1].split():
            if word in FUNCTION_WORDS or (words and (verbs.is_verb_after(word, words[-1]) or verbs.is_adverb(word))):
                break
            words.append(word)
        if len(words) > 1 and words[-1].islower():
            found[words[-1]].add(" ".join(["the", *words]))
    clause = main_clause(sentence)
    if clause and " " in clause.subject and clause.subject.split()[0].lower() not in _PRONOUNS | {"a", "an", "no"}:
        found[head_of(clause.subject)] = {_inside(clause.subject)}
    if clause and clause.topic != clause.subject:
        found[head_of(clause.subject)] = {clause.topic}
    elif clause and clause.verb in verbs.COPULAS and (kind := _KIND.match(clause.rest)):
        found.pop(kind[1], None)
        if re.fullmatch(NAME, clause.subject.strip('"“”')) and clause.subject.split()[0].lower() not in _PRONOUNS:
            found[kind[1]] = {_inside(clause.subject)}
    return {noun: phrases for noun, phrases in found.items() if noun not in _GENERAL}


def _inside(phrase: str) -> str:
    """As it reads inside a later sentence."""
    return re.sub(r"\A(?:The|[Aa]n?) ", "the ", re.sub(r"\A(?:My|Our) ", lambda found: found[0].lower(), phrase))
