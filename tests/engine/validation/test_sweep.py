import pytest

import workbench as wb
from tests.engine.validation.cases import parity, pump
from workbench.engine.learning.generator import random_network
from workbench.engine.network import edits
from workbench.engine.records.selection import select


def test_the_sweep_finds_a_link_that_no_marginal_shows():
    model, data = parity(linked=False), wb.sample(parity(linked=True), 1000, seed=1)
    assert not wb.compare(model, data).disagreeing
    swept = wb.sweep(model, data)
    assert swept.verdict == "disagrees"
    assert {str(trial.finding) for trial in swept.trials[:4]} == {"A=h", "A=t", "B=h", "B=t"}
    assert all(trial.disagreeing == (trial.worst.name,) for trial in swept.trials[:4])
    assert swept.trials[4].finding is None and swept.trials[4].worst.agrees


@pytest.mark.parametrize("model", [pump(), random_network(6, 3, kind="precise", seed=1)])
def test_a_trial_is_the_comparison_under_its_finding_and_the_verdict_is_the_models(model):
    data = wb.sample(edits.add_ignorance(model, 0.1, [model.variables[2].name]), 2000, seed=1)
    for records in (data, wb.sample(model, 2000, seed=2)):
        swept = wb.sweep(model, records)
        assert swept.verdict is wb.compare(model, records).verdict
        assert swept.agrees == (records is not data)
        assert swept.agrees != any(trial.disagreeing for trial in swept.trials)
        for trial in swept.trials[:4]:
            alone = wb.compare(model, records, [trial.finding] if trial.finding else [])
            assert trial.worst.p_value == pytest.approx(alone[trial.worst.name].p_value)


def test_a_model_that_has_to_be_sampled_gives_each_trial_its_own_marginal():
    model = random_network(40, 3, arcs=70, seed=1)
    data = wb.sample(model, 1000, seed=1)
    swept = wb.sweep(model, data)
    assert swept.comparison.model.method == "sampled"
    assert len(swept.trials) == 1 + 40 * 3
    for trial in [each for each in swept.trials if each.finding][:3]:
        name = trial.worst.name
        for source, found, within in (
            (data, trial.worst.data, 1e-9),
            (model, trial.worst.model, 0.02),
        ):
            expected = wb.infer(source, [trial.finding], query=name, seed=1)[name]
            assert wb.jousselme_distance(found, expected) < within


def test_findings_with_few_records_do_not_crowd_out_the_rest():
    swept = wb.sweep(pump(), wb.sample(pump(), 80, seed=1))
    assert {trial.worst.verdict for trial in swept.trials} == {"agrees", "too few records"}
    p_values = [trial.worst.p_value for trial in swept.trials]
    assert p_values == sorted(p_values)


def test_findings_that_leave_nothing_to_compare_are_named():
    model = parity(linked=True)
    swept = wb.sweep(model, wb.sample(model, 300, seed=1, findings="A=h"))
    assert [str(each) for each in swept.skipped] == ["A=t"]
    assert swept.verdict == "disagrees"
    assert len(wb.sweep(model, select(wb.sample(model, 300, seed=1), ["A"])).trials) == 1


def test_a_sweep_can_be_cancelled():
    def stop(fraction, step):
        if fraction > 0.5:
            raise wb.CancelledError

    with pytest.raises(wb.CancelledError):
        wb.sweep(pump(), wb.sample(pump(), 100, seed=1), progress=stop)


def test_a_finding_that_the_model_rules_out_counts_against_it_once():
    first, second = parity(linked=True).variables
    model = wb.Network((first, second), (wb.Table.from_rows(first, [], {(): {"h": 1.0}}),))
    swept = wb.sweep(model, wb.sample(parity(linked=True), 300, seed=1))
    assert [str(each) for each in swept.skipped] == ["A=t"]
    assert "A" in next(trial for trial in swept.trials if not trial.finding).disagreeing
