from claimline.detection.detector import Detection, Detector
from claimline.detection.settings import DetectorSettings, ShorteningSettings
from claimline.detection.shortening import Judged, shorten, surest
from claimline.detection.training import train_detector
from claimline.inference.classifier import PairClassifier
from claimline.inference.runtime import Runtime
from claimline.ratings import VERDICTS
from claimline.records import Case, Sentence, Stance


def case_of(claim, *texts):
    return Case(claim, [Sentence(0, at, "source", text, 1 - at / 10) for at, text in enumerate(texts)], True)


def test_the_papers_rule_keeps_the_surest_sided_and_the_surest_neutral_sentence():
    judged = [
        Judged("a", Stance.SUPPORTS, 0.7),
        Judged("b", Stance.NEUTRAL, 0.99),
        Judged("c", Stance.REFUTES, 0.8),
        Judged("d", Stance.NEUTRAL, 0.5),
    ]
    assert surest(judged) == ["c", "b"]
    assert surest(judged[:1]) == ["a"]


def test_shortening_keeps_a_refuting_sentence_that_is_least_similar(nli):
    about = ["The bridge is made of steel.", "The bridge was costly.", "The bridge has four lanes."]
    long, short = case_of("The bridge is open.", *about, "The bridge is closed."), case_of("It is open.", *about[:2])
    shortened, same = shorten([long, short], nli, ShorteningSettings(sentences=2))
    assert (len(shortened.sentences), shortened.sentences[-1].text) == (2, "The bridge is closed.")
    assert same == short


def test_a_claim_that_no_evidence_bears_on_is_unverified():
    detection = Detection({"true": 0.1, "half-true": 0.2, "false": 0.7}, bears=False)
    assert (detection.verdict, detection.likeliest) == ("unverified", "false")


def test_a_detector_overfits_three_claims_and_keeps_them_when_reloaded(pretrained, tmp_path):
    cases = [case_of(f"{thing} rose.", "It was in the news.") for thing in ("Taxes", "Bread", "The river")]
    settings = DetectorSettings(epochs=25, learning_rate=1e-3, frozen_layers=3)
    train_detector(PairClassifier(pretrained("encoder"), Runtime()), cases, VERDICTS, settings, tmp_path)
    assert tuple(each.verdict for each in Detector(tmp_path, Runtime()).detect(cases)) == VERDICTS
