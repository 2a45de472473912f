import random

from tests.random_edits import random_edit, random_finding
from tests.reference import reference
from workbench.engine.errors import WorkbenchError
from workbench.files.models import dsnet
from workbench.files.models.formats import load, save
from workbench.gui.document import State


def test_two_thousand_random_edits_undo_to_the_starting_file(user, document, tmp_path, monkeypatch):
    # Inference would take most of the time, and has no part in undo.
    monkeypatch.setattr(document.model_result, "compute", lambda work: None)
    start, end = tmp_path / "start.dsnet", tmp_path / "end.dsnet"
    save(load(reference("belief/small_mixed.dsnet")), start)
    document.reset(State(load(start)), start)
    rng, history, saved = random.Random(6), document.history, {}
    while len(history.done) < 2000:
        if document.network.variables and len(history.done) % 10 == 0:
            user.panel.show_variable(rng.choice(document.network.variables).name)
        if len(document.network.variables) > 1 and rng.random() < 0.03:
            document.set_findings("Observe", [random_finding(document.network, rng)])
        try:
            document.edit("Edit", random_edit(document.network, rng))
        except WorkbenchError:
            continue
        if len(history.done) % 50 == 0:
            saved[len(history.done)] = dsnet.dumps(document.network)
    for step in reversed(saved):
        while len(history.done) > step:
            history.undo()
        assert dsnet.dumps(document.network) == saved[step] == dsnet.dumps(dsnet.loads(saved[step]))
    while history.done:
        history.undo()
    save(document.network, end)
    assert len(set(saved.values())) == len(saved) > 30
    assert end.read_bytes() == start.read_bytes()
    assert not document.is_modified and not document.findings
