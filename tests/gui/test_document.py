import threading

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from tests.gui.driving import click, settle
from workbench.engine.errors import ModelError
from workbench.engine.inference.samples import sample
from workbench.engine.network import edits
from workbench.engine.network.findings import Finding
from workbench.engine.network.network import Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.gui import history
from workbench.gui.document import State
from workbench.gui.jobs import LatestJob

RAIN = Variable("Rain", ("yes", "no"))
LAWN = Network((RAIN,), (Table.from_rows(RAIN, (), {(): {"yes": 0.3, "*": 0.7}}),))


def until_stopped(progress):
    while True:
        progress(0.4, "waiting")
        threading.Event().wait(0.002)


def test_a_result_is_stale_until_it_follows_the_findings(document):
    document.reset(State(LAWN))
    settle()
    document.set_findings("Observe", [Finding("Rain", "no", 0.5)])
    assert document.model_result.stale
    assert document.model_result.value["Rain"].bel("yes") == pytest.approx(0.3)
    settle()
    assert not document.model_result.stale
    assert document.model_result.value["Rain"].bel("yes") == pytest.approx(0.15 / 0.85)


def test_total_conflict_takes_the_place_of_the_result(document):
    document.reset(State(LAWN, (Finding("Rain", "no"), Finding("Rain", "yes"))))
    settle()
    assert document.model_result.value is None
    assert set(document.model_result.error.findings) == {"Rain=no", "Rain=yes"}


def test_a_move_is_an_edit_that_computes_nothing(document):
    document.reset(State(LAWN, (Finding("Rain", "no"),)))
    settle()
    document.edit("Move", lambda network: edits.move(network, variables={"Rain": (5, 5)}))
    assert document.is_modified
    assert not document.model_result.stale
    document.history.undo()
    assert not document.is_modified


def test_findings_follow_a_rename_and_are_an_unsaved_change(document):
    document.reset(State(LAWN))
    document.set_findings("Observe", [Finding("Rain", "no")])
    assert document.is_modified
    document.edit("Rename", lambda network: edits.rename_variable(network, "Rain", "Snow"))
    assert document.findings == (Finding("Snow", "no"),)


def test_a_refused_edit_leaves_no_step_and_a_slider_leaves_one(document):
    document.reset(State(LAWN))
    with pytest.raises(ModelError):
        document.edit("Add", lambda network: edits.add_variable(network, RAIN))
    for reliability in (0.9, 0.8, 0.7):
        document.set_findings("Trust", [Finding("Rain", "no", reliability)], merge="slider")
    assert len(document.history.done) == 1
    document.history.undo()
    assert document.findings == ()


def test_only_the_latest_request_is_delivered(document):
    job, delivered = LatestJob(document, "Work"), []
    job.start(until_stopped, delivered.append)
    job.start(lambda _: "second", delivered.append)
    job.start(lambda _: "third", delivered.append)
    settle()
    assert delivered == ["third"]


def test_work_stops_when_its_owner_is_deleted():
    owner, delivered = QObject(), []
    LatestJob(owner, "Work").start(until_stopped, delivered.append)
    owner.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    settle()
    assert delivered == []


def test_long_work_shows_its_progress_and_can_be_cancelled(qtbot, window):
    job = LatestJob(window.workspace("start"), "Counting")
    job.start(until_stopped, pytest.fail)
    qtbot.waitUntil(window.status.cancel.isVisible)
    assert (window.status.step.text(), window.status.progress.value()) == ("Counting: waiting", 40)
    with qtbot.waitSignal(job.cancelled):
        click(window, "Cancel")
    assert not window.status.cancel.isVisible()


def test_cancelled_results_stay_stale_until_they_are_asked_for(window):
    window.document.reset(State(LAWN))
    window.status.cancel_all()
    settle()
    assert window.document.model_result.stale
    click(window, "Update results")
    settle()
    assert window.document.model_result.value["Rain"].pl("no") == pytest.approx(0.7)


def test_the_verdict_follows_both_results(document):
    wetter = Network((RAIN,), (Table.from_rows(RAIN, (), {(): {"yes": 0.6, "*": 0.4}}),))
    document.reset(State(LAWN, (), sample(LAWN, 2000, seed=1)))
    settle()
    assert document.comparison.value.disagreeing == []
    document.edit("Change", lambda _: wetter)
    assert document.comparison.stale
    settle()
    assert document.comparison.value.disagreeing == ["Rain"]
    document.attach(None)
    assert (document.comparison.value, document.data_result.value) == (None, None)


@pytest.mark.parametrize(("room", "kept"), [(1 << 20, ["2", "1", "0"]), (0, ["2", "", ""])])
def test_the_history_lets_go_of_old_data_when_they_are_large(document, monkeypatch, room, kept):
    monkeypatch.setattr(history, "KEPT_DATA_BYTES", room)
    coin = Network((Variable("Coin", ("heads", "tails")),))
    for number in range(4):
        with document.history.one_step("Draw a sample"):
            document.attach(sample(coin, 10), str(number))
    for name in kept:
        document.history.undo()
        assert (document.dataset_name, document.dataset is not None) == (name, bool(name))


def test_an_edit_made_while_a_step_is_redone_follows_that_step(document):
    def coin(name):
        return lambda _: Network((Variable(name, ("heads", "tails")),))

    def edit_again():
        if "First" in document.network.by_name and not document.history.undone:
            document.changed.disconnect(edit_again)
            document.edit("Second", coin("Second"))

    start = document.network
    document.edit("First", coin("First"))
    document.history.undo()
    document.changed.connect(edit_again)
    document.history.redo()
    assert list(document.network.by_name) == ["Second"]
    document.history.undo()
    assert list(document.network.by_name) == ["First"]
    document.history.undo()
    assert document.network is start


def test_an_intervention_on_a_variable_that_is_gone_changes_nothing(document):
    document.edit("Add", lambda _: Network((Variable("Coin", ("heads", "tails")),)))
    document.set_findings("Intervene", (), interventions=[Finding("Sail", ("late",))])
    assert not document.interventions and len(document.history.done) == 1
    document.set_findings("Observe", [Finding("Coin", ("heads",))])
    settle()
    assert document.model_result.value["Coin"].bel("heads") == 1
