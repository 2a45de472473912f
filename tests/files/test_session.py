import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import workbench as wb
from tests.reference import reference
from workbench.engine.errors import ModelError
from workbench.files.data.reading import import_data
from workbench.files.disk import changed_at, replacing, write_text
from workbench.files.models.formats import load_whole
from workbench.files.session.reading import session_in
from workbench.files.session.values import Origin, RecordsFile, Session
from workbench.files.session.writing import save_session

FROZEN = Path(__file__).parent / "models" / "samples" / "version_2_session.dsnet"
MODEL = wb.random_network(4, seed=1)


def opened(path):
    return session_in(load_whole(path), path)


def cells(data):
    return [(c.variable, [c.sets[code] for code in c.codes.tolist()]) for c in data.columns]


def linked(path, network=MODEL):
    imported = import_data(path)
    file = RecordsFile(path, imported.settled_choices, None, changed_at(path))
    return Session(network, (), imported.data, path.name, Origin((), file))


@pytest.fixture
def table(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "lawn.csv").write_text("Rain,Wind\nyes,no\nno,no\nyes,yes\n")
    return tmp_path / "data" / "lawn.csv"


def test_the_frozen_session_opens_and_is_written_as_it_was(tmp_path):
    path = Path(shutil.copy(FROZEN, tmp_path))
    session, (note,) = opened(path)
    assert "lawn.csv is missing" in note and session.data is None
    inputs = session.lab["calculator"]
    assert inputs.sheet.sources()["Bob"].mass("b|c") == 0.8
    assert inputs.settings == {"discounts": {"Ann": 30}} and inputs.files["utilities"].exists()
    save_session(session, path)
    before, after = (json.loads(each.read_text()) for each in (FROZEN, path))
    del after["session"]["lab"]["calculator"]["files"]["utilities"]["sha256"]
    assert (after["session"], after["findings"]) == (before["session"], before["findings"])


def test_python_applies_saved_findings_only_on_request():
    network = wb.load(FROZEN)
    assert wb.infer(network)["Rain"].bel("yes") == 0
    assert wb.infer(network, wb.saved_findings(FROZEN))["Rain"].bel("yes") == pytest.approx(0.7)


@pytest.mark.parametrize(("flags", "is_applied"), [((), False), (("--saved-findings",), True)])
def test_so_does_the_command_line(flags, is_applied):
    command = [sys.executable, "-m", "workbench", "infer", FROZEN, *flags]
    assert ("0.7000" in subprocess.check_output(command, text=True)) == is_applied


@pytest.mark.parametrize(("flags", "is_applied"), [((), False), (("--saved-findings",), True)])
def test_so_does_a_report(flags, is_applied, tmp_path):
    page = tmp_path / "model.html"
    subprocess.run([sys.executable, "-m", "workbench", "report", FROZEN, "-o", page, *flags])
    assert ("0.7000" in page.read_text("utf-8")) == is_applied


def test_an_analysis_takes_the_saved_findings_too():
    command = [sys.executable, "-m", "workbench", "explain", FROZEN, "Rain=yes"]
    assert "0.7000" not in subprocess.check_output(command, text=True)
    assert "0.7000" in subprocess.check_output([*command, "--saved-findings"], text=True)


def test_a_script_that_saves_the_model_again_keeps_its_session(tmp_path):
    path = Path(shutil.copy(FROZEN, tmp_path))
    wb.save(replace(wb.load(path), name="Renamed"), path)
    assert wb.saved_findings(path) == wb.saved_findings(FROZEN) != ()
    assert load_whole(path).session == load_whole(FROZEN).session
    wb.save(MODEL, path)
    assert not load_whole(path).session


def test_a_moved_folder_keeps_its_link(tmp_path, tmp_path_factory, table):
    session = linked(table)
    save_session(session, tmp_path / "m.dsnet")
    moved = tmp_path_factory.mktemp("elsewhere") / "moved"
    shutil.move(tmp_path, moved)
    again, notes = opened(moved / "m.dsnet")
    assert cells(again.data) == cells(session.data) and not notes
    assert sorted(each.name for each in moved.iterdir()) == ["data", "m.dsnet"]


def test_records_with_no_file_are_written_under_a_free_name(tmp_path):
    theirs = [tmp_path / "m.records.csv", tmp_path / "m.records-2.csv.choices.json"]
    for each in theirs:
        each.write_text("theirs")
    data = wb.sample(MODEL, 50, seed=1)
    origin = save_session(Session(MODEL, (), data, "Sample"), tmp_path / "m.dsnet")
    assert origin.file.path.name == "m.records-3.csv"
    assert [each.read_text() for each in theirs] == ["theirs"] * 2
    again, _ = opened(tmp_path / "m.dsnet")
    assert (cells(again.data), again.data_name) == (cells(data), "Sample")
    save_session(again, tmp_path / "m.dsnet")
    assert not (tmp_path / "m.records-4.csv").exists()


def test_a_file_that_changed_before_the_save_is_not_linked(tmp_path, table):
    session = linked(table)
    table.write_text("Rain,Wind\nno,no\n")
    os.utime(table, (1, 1))
    save_session(session, tmp_path / "m.dsnet")
    assert cells(opened(tmp_path / "m.dsnet")[0].data) == cells(session.data)


def test_a_file_that_changed_after_the_save_is_named(tmp_path, table):
    save_session(linked(table), tmp_path / "m.dsnet")
    table.write_text("Rain,Wind\nno,no\nyes,yes\n")
    session, (note,) = opened(tmp_path / "m.dsnet")
    assert "lawn.csv has changed" in note and len(session.data) == 2
    table.write_text("Rain,Wind\n")
    session, (note,) = opened(tmp_path / "m.dsnet")
    assert "no records" in note and (session.network, session.data) == (MODEL, None)


def test_records_keep_the_states_that_they_were_read_in(tmp_path, table):
    rain = wb.Variable("Rain", ("no", "hail", "yes"))
    session = linked(table)
    file = replace(session.origin.file, choices=import_data(table).choices, variables=(rain,))
    save_session(replace(session, origin=Origin((), file)), tmp_path / "m.dsnet")
    assert opened(tmp_path / "m.dsnet")[0].data.variables == (rain,)


def test_a_survey_is_read_again_as_it_was(tmp_path):
    session = linked(reference("records/flying-etiquette.csv"))
    save_session(session, tmp_path / "m.dsnet")
    assert cells(opened(tmp_path / "m.dsnet")[0].data) == cells(session.data)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"gaps": "unknown"', '"gap": 1', "records.choices, gap: there is no such choice"),
        ('{"Ann": 30}', '{"Ann": "x"}', "settings.discounts.Ann"),
        ("[0.9, null]", "[0.9]", "each row needs a mass"),
    ],
)
def test_a_mistake_in_the_session_is_placed(tmp_path, old, new, said):
    (tmp_path / "m.dsnet").write_text(FROZEN.read_text().replace(old, new))
    with pytest.raises((ModelError, wb.DataError), match=said):
        opened(tmp_path / "m.dsnet")


@pytest.mark.skipif(os.name != "posix", reason="only age tells elsewhere")
def test_a_killed_writers_draft_is_cleared_and_a_live_ones_is_not(tmp_path):
    dying = "import os, sys; from workbench.files.disk import replacing\n"
    dying += "with replacing(sys.argv[1]): os._exit(9)"
    (tmp_path / ".notes.part.txt").touch()
    with replacing(tmp_path / "live.txt") as draft:
        subprocess.run([sys.executable, "-c", dying, tmp_path / "killed.txt"], check=False)
        assert len(list(tmp_path.iterdir())) == 3
        write_text(tmp_path / "next.txt", "")
        assert {p.name for p in tmp_path.iterdir()} == {".notes.part.txt", draft.name, "next.txt"}


@pytest.fixture
def zoo(tmp_path):
    names = [f"animal{at}" for at in range(30)]
    head = f"@relation zoo\n@attribute name {{{','.join(names)}}}\n@attribute legs {{2,4}}\n@data"
    rows = (f"{name},{2 + at % 2 * 2}" for at, name in enumerate(names))
    (tmp_path / "zoo.arff").write_text("\n".join([head, *rows]))
    return tmp_path / "zoo.arff"


def test_a_session_that_had_an_arff_identifier_among_its_records_keeps_it(zoo):
    path = zoo.with_suffix(".dsnet")
    wb.save(MODEL, path)
    keys = json.loads(path.read_text()) | {"session": {"records": {"file": zoo.name}}}
    path.write_text(json.dumps(keys))
    for _ in range(2):
        session, _ = opened(path)
        assert list(session.data.by_name) == ["name", "legs"]
        save_session(session, path)


def test_a_session_that_had_left_an_arff_identifier_out_leaves_it_out(zoo):
    path, imported = zoo.with_suffix(".dsnet"), import_data(zoo)
    file = RecordsFile(zoo, imported.choices, None, changed_at(zoo))
    session = Session(MODEL, (), imported.data, zoo.name, Origin((), file))
    for _ in range(2):
        save_session(session, path)
        session, _ = opened(path)
        assert list(session.data.by_name) == ["legs"]
