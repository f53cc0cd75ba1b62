from types import SimpleNamespace

import pytest

from claimline.checking.fields.verdict import needs_review


def is_flagged(text):
    cited = SimpleNamespace(line=SimpleNamespace(sentence=SimpleNamespace(text=text)))
    account = SimpleNamespace(finding=SimpleNamespace(needs_review=False), deciding=[cited])
    (flag,) = needs_review(SimpleNamespace(accounts=[account]))
    return flag


@pytest.mark.parametrize(
    "text",
    [
        "Le ferry ne transporte plus que deux cents personnes par jour.",
        "Die Fähre befördert seit dem letzten Jahr nur noch 200 Menschen am Tag.",
        "Паром перевозит только двести человек в день.",
        "这艘渡轮去年以来每天只运送两百名乘客，远远低于政府公布的数字。",  # noqa: RUF001
    ],
)
def test_a_verdict_that_a_foreign_passage_decides_needs_review(text):
    assert is_flagged(text)


@pytest.mark.parametrize(
    "text",
    [
        "The ferry carries 200 people a day.",
        "Libraries — Branch: East, Loans: 240.",
        "Mayors — City: São João del Rei, Name: José Antônio dos Santos, Votes: 24,310.",
        "Team: Borussia Mönchengladbach, Coach: Jürgen Müller, Points: 41.",
        "Trees — Species: Quercus robur, Height: 31 m.",
        "Luiz Inácio Lula da Silva met Andrés Manuel López Obrador in Ciudad de México.",
    ],
)
def test_english_tables_and_names_do_not(text):
    assert not is_flagged(text)
