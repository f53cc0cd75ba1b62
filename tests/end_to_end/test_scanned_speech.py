"""A speech and an archive of fact-checks, through the command line and the champion."""

import json

from programs import run

CLAIM = "The ferry to Averly carries 900 passengers a day."
EVIDENCE = "The ferry to Averly carries 200 passengers a day."


def test_a_speech_comes_out_as_a_marked_page_with_what_was_checked_before(real, tmp_path):
    (folder := tmp_path / "desk").mkdir()
    (folder / "speech.txt").write_text(f"MAYOR ELLIS: Thank you all for coming. {CLAIM}\n")
    (folder / "harbour.txt").write_text(EVIDENCE)
    (tmp_path / "checked.csv").write_text(f"claim,rating\n{CLAIM},False\n")
    shared = ["--registry", f"sqlite:///{real.workspace / 'mlflow.db'}", "--checked", "checked.csv", "--json"]
    place = {"cwd": tmp_path, "XDG_CACHE_HOME": str(tmp_path / "cache")}

    done = run("claimline", "scan", "desk/speech.txt", "--corpus", "desk", "--output", "page.html", *shared, **place)
    (result,) = map(json.loads, done.stdout.splitlines())
    assert (result["quote"], result["speaker"], result["verdict"]) == (CLAIM, "MAYOR ELLIS", "false")
    assert {each["source"] for each in result["evidence"]} == {"harbour.txt"}
    assert [(each["rating"], each["same"]) for each in result["earlier"]] == [("False", True)]
    assert f'<a class="mark false" href="#claim-1">{CLAIM}' in (tmp_path / "page.html").read_text()

    checked = json.loads(run("claimline", "check", CLAIM, "--evidence", CLAIM, *shared, **place).stdout)
    assert (checked["verdict"], checked["earlier"]) == ("true", result["earlier"])
