import errno
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from claimline.checking.tables import write_table
from claimline.documents import ocr
from claimline.documents.reader import read_file
from claimline.errors import ClaimlineError, InputError
from claimline.methods.reading.outlines import outline_of
from claimline.records import Document
from claimline.search.folder import files, search, updating
from claimline.search.folder.search import FolderFinder
from claimline.search.folder.store import FORMAT, Store
from pdf_files import SCAN, pdf

FERRY = "The island ferry carries 200 people a day."


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    folder = tmp_path / "documents"
    (folder / "reports").mkdir(parents=True)
    (folder / "ferry.txt").write_text(FERRY)
    (folder / "school.MD").write_text("# Schools\nThe town hired *twelve* teachers.")
    (folder / "river.html").write_text("<html><body><p>The river flooded the mill twice.</p></body></html>")
    (folder / "reports" / "budget.pdf").write_bytes(pdf("Contents", "", "The stadium cost nine million."))
    return folder


@pytest.fixture
def warned():
    return []


@pytest.fixture
def opened(folder, encoder, warned):
    return lambda: FolderFinder(folder, encoder, warned.append)


@pytest.fixture
def read(monkeypatch):
    """The names of the files that are read."""
    names = []
    monkeypatch.setattr(updating, "read_file", lambda path: names.append(path.name) or read_file(path))
    return names


def sources(finder, claim):
    return [document.source for document in finder.find([claim])[0]]


def test_each_format_is_found_and_cited_by_file_and_page(opened, warned):
    found = opened().find(
        ["Ferries carry 900.", "Who hires teachers?", "A flood.", "A dear stadium.", "Zebras.", "the"]
    )
    assert [[document.source for document in documents] for documents in found] == [
        *(["ferry.txt"], ["school.MD"], ["river.html"], ["reports/budget.pdf, page 3"], [], [])
    ]
    assert found[0] == [Document("ferry.txt", FERRY)]
    assert warned == []


def test_the_checked_sheet_is_not_found_under_any_name_and_crowds_out_nothing(folder, opened, encoder):
    sheet = folder / "claims.csv"
    sheet.write_text("id,claim\n" + "".join(f"{at},The ferry struck a whale.\n" for at in range(40_000)))
    (folder / "link.csv").symlink_to(sheet)
    finder = FolderFinder(folder, encoder, print, [sheet, folder / "not-yet-written.csv"])
    assert sources(finder, "The ferry struck a whale.") == ["ferry.txt"]
    assert opened().matches("whale")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_earlier_results_are_no_evidence(folder, opened, warned, suffix):
    result = {"id": "1", "claim": FERRY, "verdict": "true", "reason": "The evidence supports it."}
    write_table(folder / f"results{suffix}", [{"claim": FERRY}], [result])
    (folder / "notes.txt").write_text("For the ferry, read claimline_verdict: it comes first.")
    finder = opened()
    assert set(sources(finder, FERRY)) == {"ferry.txt", "notes.txt"}
    assert (warned, finder.skipped(FERRY)) == (
        [f"{folder}/results{suffix} is left out: it holds Claimline's own results."],
        [],
    )


def test_meaning_outranks_shared_words(folder, opened):
    (folder / "pay.txt").write_text("Wages of hospital staff went up.")
    (folder / "flower.txt").write_text("A wooden staff holds up the rose.")
    (folder / "ward.txt").write_text("A hospital was painted.")
    finder, claim = opened(), "Salaries of hospital staff rose."
    assert finder.matches(claim)[0].source != "pay.txt"
    assert sources(finder, claim)[0] == "pay.txt"


def test_a_long_file_gives_the_match_with_its_neighbours_and_crowds_out_no_other(folder, opened):
    filler = [f"Entry {number} of the harbour log is about a ferry and the weather." for number in range(900)]
    (folder / "log.txt").write_text(" ".join([*filler[:450], "A ferry struck a whale.", "It lived.", *filler[450:]]))
    log, other = opened().find(["The ferry struck a whale."])[0]
    assert "Entry 449 " in log.text and "A ferry struck a whale.\n\nIt lived." in log.text
    assert len(log.text.split()) <= 600
    assert other.source == "ferry.txt"


def test_distant_excerpts_are_documents_of_their_own_with_title_date_and_places(folder, opened):
    filler = [f"Entry {number} of the log is about the weather." for number in range(200)]
    opening = ["Harbour log", "", "MAY 4, 2021 — The log begins.", ""]
    lines = [*opening, *filler, "A whale was seen.", *filler, "A seal was seen.", *filler]
    (folder / "log.txt").write_text("\n".join(lines))
    whale, seal = opened().find(["A whale and a seal."])[0]
    assert ("A whale was seen.", "line 205") in whale.lines and ("A seal was seen.", "line 406") in seal.lines
    for document in (whale, seal):
        outline = outline_of(document.text)
        assert (document.source, outline.title, str(outline.dated)) == ("log.txt", "Harbour log", "May 2021")
        numbers = [int(line.place.split()[1]) for line in document.lines[2:]]
        assert numbers == list(range(numbers[0], numbers[-1] + 1))


def test_at_most_five_documents_are_given(folder, opened):
    for number in range(9):
        (folder / f"{number}.txt").write_text(f"Ferry {number} is late.")
    assert len(sources(opened(), "The ferry is late.")) == 5


def test_only_what_changed_is_read_again(folder, opened, read):
    opened()
    read.clear()
    before = (folder / "ferry.txt").stat()
    (folder / "ferry.txt").write_text(FERRY.replace("ferry", "train"))
    os.utime(folder / "ferry.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    (folder / "river.html").unlink()
    (folder / "new.txt").write_text("A new bridge opened.")
    finder = opened()
    assert read == ["ferry.txt", "new.txt"]
    assert [sources(finder, word) for word in ("ferry", "train", "river", "bridge", "teachers")] == [
        *([], ["ferry.txt"], [], ["new.txt"], ["school.MD"])
    ]


def test_an_open_finder_sees_new_files_from_any_thread_and_warns_once(folder, opened, warned, monkeypatch):
    (folder / "empty.txt").touch()
    finder = opened()
    monkeypatch.setattr(search, "SECONDS_FRESH", 0)
    (folder / "new.txt").write_text("A new bridge opened.")
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda _: sources(finder, "bridge"), range(8))) == [["new.txt"]] * 8
    assert len(warned) == 1


def test_a_bad_file_is_named_with_its_cause_at_every_opening_and_the_rest_go_on(folder, opened, warned, read):
    bad = {
        "scan.pdf": (pdf(SCAN), "Run OCR"),
        "half.pdf": (pdf("A lighthouse.", SCAN), "without its scanned pages (2)"),
        "cut.pdf": (pdf("Text.")[:60], "damaged"),
        "locked.pdf": (pdf("Text.", password=True), "password"),
        "latin.txt": ("café".encode("cp1252"), "Save it as UTF-8"),
        "wide.txt": ("ferry".encode("utf-16-le"), "Save it as UTF-8"),
        "empty.html": (b"", "no text"),
        "huge.txt": (b"", "limit of 20 MiB"),
    }
    for name, (content, _) in bad.items():
        (folder / name).write_bytes(content)
    os.truncate(folder / "huge.txt", 21 << 20)
    (folder / "gone.txt").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.txt")
    (folder / "memo.odt").touch()
    (folder / ".hidden.txt").write_text("A lighthouse.")
    causes = {name: cause for name, (_, cause) in bad.items()}
    causes |= {"gone.txt": "No such file", "pipe.txt": "not an ordinary file", "1 .odt": "other kinds"}
    for _ in range(2):
        warned.clear()
        assert sources(opened(), "lighthouse") == ["half.pdf, page 1"]
        assert len(warned) == len(causes)
        assert all(any(name in line and cause in line for line in warned) for name, cause in causes.items())
    assert read.count("scan.pdf") == 1
    skipped = opened().skipped("lighthouse")
    assert "empty.html is left out: it holds no text." in skipped
    assert len(skipped) == len(causes) and not any(str(folder) in each for each in skipped)


def test_pdfs_are_read_again_once_tesseract_is_installed(opened, read, monkeypatch):
    opened()
    read.clear()
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    opened()
    assert read == ["budget.pdf"]


def test_an_index_of_an_older_format_is_replaced(folder, opened, warned):
    older = Path(str(Store(folder).path).replace(f".{FORMAT}.sqlite", ".1.sqlite"))
    older.parent.mkdir(parents=True)
    with closing(sqlite3.connect(older)) as database:
        database.executescript("CREATE TABLE passages (text TEXT); PRAGMA user_version = 1")
    assert (sources(opened(), "ferry"), older.exists(), warned) == (["ferry.txt"], False, [])


def test_a_file_that_could_not_be_opened_is_tried_again(opened, warned, monkeypatch):
    def refuse(path):
        if path.name == "ferry.txt":
            raise OSError(errno.EACCES, "Permission denied")
        return read_file(path)

    with monkeypatch.context() as patch:
        patch.setattr(updating, "read_file", refuse)
        assert sources(opened(), "ferry") == []
    assert "ferry.txt is left out: it cannot be read (Permission denied)" in warned[0]
    assert sources(opened(), "ferry") == ["ferry.txt"]


def test_a_loop_of_links_and_a_name_that_is_not_utf8_do_no_harm(folder, opened):
    (folder / "reports" / "up").symlink_to(folder)
    (folder / os.fsdecode(b"caf\xe9.txt")).write_text("A bridge.")
    assert sorted(sources(opened(), "ferry bridge")) == ["caf\\xe9.txt", "ferry.txt"]


def test_nothing_is_written_in_the_folder(folder, opened):
    def state():
        return {path: path.stat().st_ctime_ns for path in (folder, *folder.rglob("*"))}

    folder.chmod(0o555)
    before = state()
    assert sources(opened(), "ferry") == ["ferry.txt"]
    assert state() == before
    with closing(sqlite3.connect(Store(folder).path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (FORMAT,)


@pytest.mark.parametrize("while_open", [False, True])
@pytest.mark.parametrize(
    "damage",
    [lambda whole: b"junk" * 99, lambda whole: whole[: len(whole) // 2], lambda whole: whole[:4096].ljust(len(whole))],
)
def test_a_damaged_index_is_built_again(folder, opened, warned, damage, while_open):
    finder, index = opened(), Store(folder).path
    index.write_bytes(damage(index.read_bytes()))
    assert sources(finder if while_open else opened(), "ferry") == ["ferry.txt"]
    assert warned == [f"The index of {folder} is damaged, and is being built again."]


def test_an_index_that_is_deleted_while_open_is_built_again(folder, opened):
    finder = opened()
    shutil.rmtree(Store(folder).path.parent)
    assert sources(finder, "ferry") == ["ferry.txt"]


KILLED_IN_THE_THIRD_FILE = """
import os, pathlib, signal, sys
from claimline.search import passages
from claimline.search.folder import store
from claimline.search.folder import updating

def add(database, owner, documents, add=passages.add):
    add(database, owner, documents)
    if owner == 3:
        os.kill(os.getpid(), signal.SIGKILL)

passages.add, updating._SECONDS_A_COMMIT, folder = add, 0, pathlib.Path(sys.argv[1])
with store.Store(folder).locked(), store.Store(folder).connection() as database:
    updating.update(database, folder)
"""


def test_a_killed_update_goes_on_where_it_was(folder, opened, read, warned):
    assert subprocess.run([sys.executable, "-c", KILLED_IN_THE_THIRD_FILE, folder]).returncode == -signal.SIGKILL
    assert len(sources(opened(), "ferry teachers river stadium")) == 4
    assert (read, warned) == (["school.MD", "budget.pdf"], [])


def test_a_folder_that_goes_away_is_an_error_and_keeps_its_index(folder, opened, read, monkeypatch):
    finder = opened()
    monkeypatch.setattr(search, "SECONDS_FRESH", 0)
    away = folder.rename(folder.with_name("away"))
    with pytest.raises(InputError, match="documents cannot be read"):
        finder.find(["ferry"])
    away.rename(folder)
    assert sources(finder, "ferry") == ["ferry.txt"]
    assert read.count("ferry.txt") == 1


def test_a_folder_with_no_documents_or_too_many_files_is_refused(folder, opened, encoder, monkeypatch):
    (folder / "empty").mkdir()
    with pytest.raises(InputError, match="holds no document that can be read"):
        FolderFinder(folder / "empty", encoder, print)
    monkeypatch.setattr(files, "MAX_FILES", 3)
    with pytest.raises(InputError, match="limit of 3 files"):
        opened()


def test_a_cache_that_cannot_be_written_is_named_with_the_remedy(opened):
    Path(os.environ["XDG_CACHE_HOME"]).touch()
    with pytest.raises(ClaimlineError, match=r"cannot be written.*XDG_CACHE_HOME"):
        opened()
