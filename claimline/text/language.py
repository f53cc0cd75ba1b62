"""The models read English, and would rate any other language with a confidence that means nothing."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

# A short English claim often looks a little more like some other language.
_TIMES_LIKELIER = 100
_TIMES_LIKELIER_WITHOUT_NAMES = 10
_NAME = re.compile(r"\b[A-Z]\w+ (?:d[aeiou]s?|de[lnr]|de l[ao]s?|la|le|van|von|al|el|bin|y) [A-Z]\w+")
_NO_LANGUAGE = "zxx"


def foreign_language(text: str) -> str | None:
    """The ISO 639 code of the text's language, if that is surely not English."""
    language, chance, english = _likeliest(text)
    if chance <= _TIMES_LIKELIER * english:
        return None
    # Foreign names can outweigh the few English words between them. The "de" of Rio de Janeiro is part of its name.
    without_names = " ".join(word for word in _NAME.sub(" ", text).split() if word.islower())
    if without_names:
        _, chance, english = _likeliest(without_names)
        if chance <= _TIMES_LIKELIER_WITHOUT_NAMES * english:
            return None
    return language


def _likeliest(text: str) -> tuple[str, float, float]:
    """The language, its probability, and that of English."""
    chances = dict(_identifier().rank(text.lower()))
    chances.pop(_NO_LANGUAGE, None)
    language = max(chances, key=chances.__getitem__)
    return language, chances[language], chances["en"]


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
