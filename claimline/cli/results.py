"""A result, and what went into it, in a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from claimline.checking.columns import described, source_and_place
from claimline.checking.results import Earlier, Result, completed, deciding_evidence, further_fields
from claimline.cli.output import printable
from claimline.labels import UNVERIFIED
from claimline.methods.editing.differences import marked

Line = tuple[str, str]


def print_result(result: Result) -> None:
    _print([("Claim", result["claim"] or ""), *_checked(result)])


def print_scanned(found: Mapping[str, Any]) -> None:
    """A claim of a document, checked or only listed."""
    lines = [("Claim", found["claim"]), ("Place", ", ".join(filter(None, (found["speaker"], found["place"]))))]
    lines += [("Quote", found["quote"])] * (found["quote"].split() != found["claim"].split())
    _print([*lines, *(_checked(completed(found)) if "verdict" in found else _earlier(found["earlier"]))])


def print_explanation(result: Result, workings: Mapping[str, Any]) -> None:
    lines = [("Read as", workings["claim"])]
    for each in workings["found"]:
        lines.append(
            ("Found", f"[{each['source']}, score {each['score']:.2f}{', hearsay' * each['hearsay']}] {each['text']}")
        )
    lines += [("Passed", f"[{each['source']}: {each['why']}] {each['text']}") for each in workings["passed_over"]]
    for each in workings["readings"]:
        lines.append(
            ("Reading", f"{each['of']}: {_chances({name: each[name] for name in ('supports', 'neutral', 'refutes')})}")
        )
        lines += [("", f"of: {each['statement']}")] * (each["statement"] != workings["claim"])
        lines.append(("", f"in: {each['passage']}"))
    if workings["weights"]:
        lines.append(("Detector", _chances(workings["detector"])))
        lines.append(
            ("Judge", f"what moved it towards {result['verdict']} (+) or {workings['rival']} (-), in log-odds")
        )
        lines += [("", f"{effect:+.2f} {name}") for name, effect in workings["weights"].items()]
    lines += [("Rule", rule) for rule in workings["rules"]]
    for each in workings["corrections"]:
        lines.append(("Candidate", f"[{', '.join(each['sources'])}; {each['outcome']}] {each['text']}"))
    _print(lines)


def _checked(result: Result) -> list[Line]:
    return [*_answer(result), *further_fields(result).items(), *_earlier(result["earlier"]), ("Model", result["model"])]


def _earlier(earlier: Sequence[Earlier]) -> list[Line]:
    """Each of the same claim, or else the nearest."""
    shown = [each for each in earlier if each["same"]] or earlier[:1]
    return [("Earlier", f"[{'same' if each['same'] else 'another'} claim] {described(each)}") for each in shown]


def _answer(result: Result) -> Iterator[Line]:
    if result["error"]:
        yield "Error", result["error"]
        return
    verdict = result["verdict"]
    chances = f" ({_chances(result['probabilities'] or {})})" * (verdict != UNVERIFIED)
    yield "Verdict", f"{verdict}{', needs review' * result['needs_review']}{chances}"
    if result["reason"]:
        yield "Reason", result["reason"]
    if verdict in ("half-true", "false"):
        yield "Correction", result["correction"] or "none that the evidence supports"
    if result["correction"]:
        yield "Change", marked(result["claim"] or "", result["correction"])
    if result["rating"]:
        yield "Rating", result["rating"]
    if len(result["parts"]) > 1:
        yield from (("Part", f"[{each['verdict']}] {each['text']}") for each in result["parts"])
    if sides := ", ".join(f"{each['source']} says {each['verdict']}" for each in result["disagreement"]):
        yield "Disagree", sides
    for cited in deciding_evidence(result):
        name = "Omitted" if cited["text"] == result["omitted"] else "Evidence"
        yield name, f"[{source_and_place(cited)}, {cited['stance']}] {cited['text']}"
    for argued in result["arguments"]:
        yield "Argument", f"[{argued['source']}{', not aligned' * (not argued['aligned'])}] {argued['text']}"


def _chances(chances: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in chances.items())


def _print(lines: Iterable[Line]) -> None:
    print(*(f"{name:<10} {printable(text)}" for name, text in lines), "", sep="\n", flush=True)
