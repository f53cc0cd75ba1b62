"""The words by which a speaker means themself: "I", "my", and "we" where it is clear."""

import re

from claimline.methods.spotting.mentions import NAME
from claimline.methods.spotting.verbs import after_one_subject, is_adverb, word_set

_UNNAMED = re.compile(r"(?:q|a|question|answer|audience|voice|unknown|unidentified|speaker|narrator)\b[ \d]*", re.I)
_BODIES = "administration|government|council|party|company|campaign|department|office|cabinet"
_OWN_BODY = re.compile(rf"\b(?:[Mm]y|[Oo]ur) ({_BODIES})\b")
_NAMED_GROUP = re.compile(
    rf"\b(?:[Ww]e,? (?:here )?(?:at|in) (?P<after>(?:the )?{NAME})"
    rf"|(?:At|[Hh]ere (?:at|in)) (?P<before>(?:the )?{NAME}),? we\b)"
)
_SUBJECT = re.compile(r"\b(?P<who>I|[Ww]e)(?P<short>'(?:ve|m|re|ll))? (?P<first>[\w']+)(?: (?P<second>[\w']+))?")
_OTHER_FORMS = re.compile(rf"\b(?:[Mm]y\b|me\b|[Oo]ur(?= (?:{_BODIES}|budget|plan|bill)\b))")
_ROMAN_ONE = re.compile(r"(?:War|Phase|Part|Title|Class|Type|Article|Chapter| and) \Z")
_SPELT_OUT = {"'ve": "has", "'m": "is", "'re": "is", "'ll": "will"}
# "We built it" is the speaker's own boast. "We lost jobs" and "we pay more" are said of everyone.
_DEEDS = word_set(
    "abolished added approved balanced banned built created cut delivered doubled eliminated expanded froze frozen "
    "funded hired increased introduced invested launched lowered opened passed planted raised rebuilt reduced repaired "
    "repealed signed"
)


class Speaker:
    def __init__(self, label: str | None) -> None:
        named = label and not _UNNAMED.fullmatch(label)
        self.name = (label.title() if label.isupper() else label) if label and named else None
        self._group: str | None = None

    def hear(self, sentence: str) -> None:
        """Note whom they speak for, as in "we at Corrin Mills" or "my administration"."""
        if found := _NAMED_GROUP.search(sentence):
            self._group = found["after"] or found["before"]
        elif self.name and (found := _OWN_BODY.search(sentence)):
            self._group = f"{self.name}'s {found[1]}"

    def resolve(self, text: str) -> str:
        changed = _SUBJECT.sub(self._subject, text)
        # Half of a change would read as two people.
        if not self.name or re.search(r"\bI\b(?<!War I)|\bmyself\b", changed):
            return text if re.search(r"\bI\b|\bmyself\b", text) else changed
        return _OTHER_FORMS.sub(lambda found: f"{self.name}" + "'s" * (found[0] != "me"), changed)

    def _subject(self, found: re.Match[str]) -> str:
        words = [word for word in (found["first"], found["second"]) if word]
        name = self.name
        if found["who"] != "I":
            name = (self._group or name) if _DEEDS.intersection(words) else None
        if not name or (
            _ROMAN_ONE.search(found.string[max(0, found.start() - 10) : found.start()]) and found["who"] == "I"
        ):
            return found[0]
        if found["short"]:
            return " ".join([name, _SPELT_OUT[found["short"]], *words])
        at = int(is_adverb(words[0]) and len(words) > 1)
        if (verb := after_one_subject(words[at])) is None:
            return found[0]
        return " ".join([name, *words[:at], verb, *words[at + 1 :]])
