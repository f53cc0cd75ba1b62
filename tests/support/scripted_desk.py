"""`claimline serve`, with rules in place of the registered model. All else is real.

A claim's parts are joined by " and ". A sentence that shares a long word with a part supports it if it has the part's
number, and else refutes it. Every claim that is not true needs review. "slowly" makes a check take a second.
"""

import re
import sys
import time
import zlib
from types import SimpleNamespace

import numpy as np

from claimline.checking.results import completed
from claimline.text.requests import single_request

NUMBER = re.compile(r"\d[\d,]*\d|\d")


def long_words(text):
    return set(re.findall(r"[a-z]{5,}", text.lower()))


class ScriptedModel:
    name = "claimline/1 (scripted)"

    def check(self, claim, evidence):
        return self.results([single_request(claim, evidence)])[0]

    def results(self, requests):
        common = ({"id": each.id, "claim": each.claim, "model": self.name, "error": each.error} for each in requests)
        return [
            completed(fields | ({"needs_review": True} if each.error else judged(each)))
            for each, fields in zip(requests, common, strict=True)
        ]

    def spot(self, sentences):
        return [bool(NUMBER.search(each)) for each in sentences]

    def embed(self, texts):
        vectors = np.full((len(texts), 64), 0.01, np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            vector[[zlib.crc32(word.encode()) % 64 for word in long_words(text)]] = 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def judged(request):
    time.sleep("slowly" in request.claim)
    sentences = [
        (text, each.source, f"sentence {at}")
        for each in request.documents
        for at, text in enumerate(re.split(r"(?<=\.)\s+|\n\n", each.text), 1)
    ]
    parts = [judged_part(text, sentences) for text in request.claim.split(" and ")]
    verdicts = {part["verdict"] for part in parts}
    verdict = verdicts.pop() if len(verdicts) == 1 else "half-true"
    cited = list({tuple(each.values()): each for part in parts for each in part["evidence"]}.values())
    answer = {"reason": "The evidence supports it." if verdict == "true" else "The evidence does not settle it."}
    if wrong := next((part for part in parts if part["verdict"] == "false"), None):
        said, shown = (NUMBER.findall(text)[:1] or ["none"] for text in (wrong["text"], wrong["evidence"][0]["text"]))
        answer["reason"] = f"The claim says {said[0]}; the evidence says {shown[0]}."
        answer["correction"] = request.claim.replace(said[0], shown[0])
    probabilities = {name: 0.85 if name == verdict else 0.05 for name in ("true", "half-true", "false", "unverified")}
    fields = {"verdict": verdict, "probabilities": probabilities, "parts": parts, "evidence": cited}
    return answer | fields | {"needs_review": verdict != "true"}


def judged_part(part, sentences):
    cited = [
        {"text": text, "source": source, "stance": "supports" if agrees else "refutes", "place": place}
        for text, source, place in sentences
        if long_words(text) & long_words(part)
        for agrees in [set(NUMBER.findall(part)) <= set(NUMBER.findall(text))]
    ]
    stances = {each["stance"] for each in cited}
    verdict = "true" if "supports" in stances else "false" if stances else "unverified"
    return {"text": part, "verdict": verdict, "evidence": cited}


if __name__ == "__main__":
    # Whole modules, which spares the import of MLflow.
    champion = SimpleNamespace(load=ScriptedModel, follow=lambda _: False)
    sys.modules["claimline.serving.champion"] = SimpleNamespace(Champion=lambda *_: champion)
    sys.modules["claimline.registry.connection"] = SimpleNamespace(Registry=SimpleNamespace(open=lambda *_: None))
    from claimline.cli.main import main

    sys.exit(main())
