"""Saying is not showing. A sentence that only passes a claim on is no evidence for it."""

import re

from claimline.methods.reading.words import share_in, stems


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


_DOUBTS = _any_of(
    r"(?<!this )(?<!that )(?<!initial )(?<!jobless )(?<!insurance )(?<!benefit )(?<!asylum )(?<!weekly )"
    r"claim(?:s|ed|ing)?"
    r"(?! (?:for|\S+ lives|the (?:title|lives|life)|victory|responsibility|(?:his|her|their|a) (?:first|second|third)))"
    r"|alleg\w+|rumou?r\w*|purport\w+|supposedly|unconfirmed|unverified|speculat\w+|conspiracy theor\w+|hearsay|gossip"
    r"|accus(?:es?|ed|ing|ations?)|insist\w*|boast\w* that|(?:went|gone) viral"
    r"|viral (?:post|video|message|image|photo)s?"
    r"|widely[ -]shared|heard? that|word (?:is|has it)|(?:is|are|being) said"
    r"|(?:asks?|asked|asking|wonder\w*) (?:if|whether)"
)
_SAYS = _any_of(
    r"says?|said|saying|told|tells?|tweet(?:s|ed)|according to|assert(?:s|ed)?|argue[sd]?|believes?|thinks?|suggests?"
    r"|suggested|contends?|warn(?:s|ed)|(?:wrote|writes?|posted|declare[sd]|maintains?|reads)(?= that|[:,]| \"| on )"
)
_PLANS = _any_of(r"(?:plan(?:s|ned|ning)?|promis\w+|pledg\w+|vow\w+|hop(?:es?|ed|ing)|intend\w*|propos\w+|wants?) to")
_AHEAD = _any_of(
    r"will|would|could|(?-i:may)|might|to be|going to|set to|plan(?:s|ned|ning)?|propos\w+|promis\w+|want\w*"
)
_SETTLES = _any_of(
    r"false\w*|untrue|true|myth|wrong\w*|debunk\w+|baseless|unfounded|hoax|fake|incorrect\w*|correct\w*|accurate"
    r"|confirm(?:s|ed)|prove[dn]?|in fact|but(?! no(?:body| one))|convicted|found guilty"
)
_KEEPS_RECORDS = _any_of(
    r"office|bureau|agency|department|ministry|police|officials?|authorit\w+|court|regulator|inspectors?|auditors?"
    r"|statisti\w+|\w+stat(?:is)?|reuters|press|census|survey|study|studies|report|data|figures|records?|register|filings?|accounts|log|audit"
    r"|researchers|scientists|institute|university|commission|council|committee|board|bank|service|organi[sz]ation"
    r"|company|firm|operator|government|spokes\w+|statement|hospital|club|trust|cent(?:re|er)|administration|force"
)
_TAKES_SIDES = _any_of(
    r"candidate|campaign\w*|rally|posts?|blog\w*|message|meme|video|ad|advert\w*|leaflet|anonymous|users?|critics?"
    r"|opponents?|supporters?|activists?|influencer|podcast\w*|caller|some|facebook|twitter|tiktok|social media"
)
_JOINS = _any_of("and|although|though|while|who|which")
_ACRONYM = re.compile(r"\b[A-Z]{3,}\b")
_SPEAKER_WORDS = 8
_REPEATS, _REPEATS_ALL = 0.45, 0.7


def is_hearsay(sentence: str, claim: str, following: str = "") -> bool:
    """A claim that is itself about what was said or planned is shown by such a sentence."""
    claim = re.sub(r"^says ", "", claim, flags=re.IGNORECASE)
    if _DOUBTS.search(claim) or _SAYS.search(claim) or (repeated := share_in(stems(claim), sentence)) < _REPEATS:
        return False
    if sentence.endswith("?"):
        return not following or bool(_DOUBTS.search(sentence) or re.search(r"\bask|\bwonder|\?$", following))
    if {found.lower().strip() for found in _SETTLES.findall(sentence)} - set(claim.lower().split()):
        return False
    if _DOUBTS.search(sentence):
        return True
    if (plan := _PLANS.search(sentence)) and not _AHEAD.search(claim):
        return share_in(stems(claim), sentence[plan.end() :]) >= _REPEATS
    if not (saying := _SAYS.search(sentence)):
        return False
    speaker, said = _split_at(saying, sentence)
    if (repeated := share_in(stems(claim), said)) < _REPEATS:
        return False
    if _TAKES_SIDES.search(speaker):
        return True
    first_hand = said.lstrip().startswith(("it ", "its ", "that it ", "that its "))
    is_a_thing = saying[0].lower() == "according to" and speaker[:1].islower()
    trusted = first_hand or is_a_thing or _KEEPS_RECORDS.search(speaker) or _ACRONYM.search(speaker)
    return repeated >= _REPEATS_ALL and not trusted


def _split_at(saying: re.Match[str], sentence: str) -> tuple[str, str]:
    """The speaker, and what was said. The speaker follows the verb in "according to X" and "..., said X"."""
    before, after = sentence[: saying.start()], sentence[saying.end() :]
    clause = re.split(r'["”]|, (?=\S+(?: \S+){0,7} $)', before)[-1]
    if not clause.strip(" ,") or saying[0].lower() == "according to":
        return " ".join(after.split(",")[0].split()[:_SPEAKER_WORDS]), sentence
    comes_last = clause != before and not _JOINS.match(clause) and len(after.split()) <= _SPEAKER_WORDS
    return " ".join(clause.split()[-_SPEAKER_WORDS:]), sentence if comes_last or '"' in before else after
