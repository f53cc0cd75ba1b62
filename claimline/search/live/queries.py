from claimline.search.keywords import keywords

_WORDS_BY_ATTEMPT = (6, 3)
_LETTERS = range(3, 31)
"""GDELT refuses a whole query for one word that is too short or too long."""
_REPORTING = frozenset(("say", "says", "said", "claim", "claims", "claimed", "according"))


def queries(claim: str) -> list[str]:
    """A narrow query, then a wider one. A news search wants every word to match, so only a few are sent.

    Names come first, then long words. Numbers stay out: an article that corrects a claim has other ones.
    """
    words = [
        word
        for word in keywords(claim)
        if len(word) in _LETTERS and not word.isdigit() and word.lower() not in _REPORTING
    ]
    ranked = sorted(words, key=lambda word: (not word[0].isupper(), -len(word)))
    texts = (" ".join(word.lower() for word in words if word in ranked[:count]) for count in _WORDS_BY_ATTEMPT)
    return [text for text in dict.fromkeys(texts) if text]
