"""Invented readings, for what is made of them without a model."""

import numpy as np

from claimline.inference.models.reader import WORD_OR_NUMBER, Impression
from claimline.labels import ALL_VERDICTS
from claimline.methods.detection.detector import Detection
from claimline.methods.explaining.accounts import Account
from claimline.methods.reading.arithmetic import Sums, compare
from claimline.methods.reading.candidates import Candidate
from claimline.methods.reading.findings import Finding
from claimline.methods.reading.passages import Passage
from claimline.methods.reading.readings import Dossier, Reading
from claimline.methods.reading.words import stems
from claimline.records import Sentence

DICE = np.random.default_rng(0)
SUPPORTS, SILENT, REFUTES = (0.98, 0.01, 0.01), (0.01, 0.98, 0.01), (0.01, 0.01, 0.98)


def line(document=0, text="The mill is open.", hearsay=False, position=0):
    return Candidate(Sentence(document, position, f"document {document}", text, 0.5), text, "", None, 0.5, hearsay)


def reading(scope, chances, *lines, of="A claim."):
    state, *word_states = DICE.normal(size=(1 + len(words := WORD_OR_NUMBER.findall(of)), 8)).astype(np.float16)
    return Reading(scope, of, Passage(lines), Impression(*chances, state, words, np.array(word_states)))


def dossier_of(*readings, sums=None):
    return Dossier("A claim.", readings[0].passage, [], sums or Sums(), 1.0, frozenset(), 10, readings)


def detection(verdict="true"):
    return Detection({each: 0.9 if each == verdict else 0.05 for each in ALL_VERDICTS[:3]}, True)


def account_of(claim, verdict, *readings, swaying=None):
    passage = readings[0].passage
    sums = compare(claim, [each.read for each in passage.lines], " ".join(each.read for each in passage.deciding))
    dossier = Dossier(claim, passage, [], sums, 1.0, stems(claim) - stems(passage.text), 10, readings)
    chances = {each: float(each == verdict) for each in ALL_VERDICTS}
    return Account(Finding(dossier, dossier.case, detection(), chances, None, True), swaying)
