import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

import workbench as wb
from tests import case_studies
from workbench.engine.applications.case_base import CaseBase
from workbench.engine.applications.metric import LocalMetric
from workbench.engine.progress import silent


@pytest.mark.parametrize(
    ("draw", "least"),
    [
        (case_studies.triangle, 0.84),
        (case_studies.collinear, 0.80),
        (case_studies.five_classes, 0.87),
    ],
)
def test_the_case_studies_reach_their_marks(draw, least):
    scores = [
        wb.EvidentialClassifier().fit(s.learning, s.labels).score(s.testing, s.test_classes)
        for s in map(draw, range(30))
    ]
    assert np.mean(scores) >= least


def test_each_mass_function_is_dempsters_rule_over_all_the_cases():
    study = case_studies.five_classes(0)
    fitted = wb.EvidentialClassifier(a=0.2, cap=0.7).fit(study.learning, study.labels)
    members = np.array([[name in label for name in "ABCDE"] for label in study.labels])
    metric = LocalMetric(study.learning, np.arange(150), members, np.random.default_rng(0), silent)
    roots, queries = metric.whitening[metric.shapes], study.testing[::100]
    answers = (
        fitted.predict_mass(queries),
        fitted.predict_proba(queries),
        fitted.predict_set(queries),
    )
    for query, masses, betp, kept in zip(metric.scaled(queries), *answers, strict=True):
        squares = (np.einsum("cij,cj->ci", roots, query - metric.cases) ** 2).sum(axis=1)
        says = zip(study.labels, np.clip(1 - 0.2 * squares, 0, 0.7).tolist(), strict=True)
        expected = wb.combine(wb.MassFunction(list("ABCDE"), {s: m, "*": 1 - m}) for s, m in says)
        assert masses.mass_table() == pytest.approx(expected.mass_table(), abs=1e-12)
        assert betp == pytest.approx(list(expected.betp().values()))
        assert kept == {c for c in "ABCDE" if expected.pl(c) >= max(map(expected.bel, "ABCDE"))}


def test_it_is_about_as_sure_as_it_is_right():
    gaps = []
    for study in map(case_studies.wide_collinear, range(4)):
        fitted = wb.EvidentialClassifier().fit(study.learning, study.labels)
        sureness = fitted.predict_proba(study.testing).max(axis=1).mean()
        gaps.append(sureness - fitted.score(study.testing, study.test_classes))
    assert abs(np.mean(gaps)) < 0.1


def test_it_finds_a_narrow_direction_that_tells_the_classes_apart():
    random, classes = np.random.default_rng(0), np.arange(400) % 2
    values = random.normal(size=(400, 1)) + 0.03 * random.normal(size=(400, 4))
    values[:, 0] += 0.2 * classes
    fitted = wb.EvidentialClassifier().fit(values[:60], classes[:60])
    assert fitted.score(values[60:], classes[60:]) > 0.95


def test_it_follows_scikit_learns_conventions():
    outcomes = check_estimator(wb.EvidentialClassifier(), on_fail=None, on_skip=None)
    assert [(o["check_name"], o["exception"]) for o in outcomes if o["status"] == "failed"] == []


def test_the_units_of_the_features_do_not_matter():
    study, units = case_studies.triangle(1), np.array([1e6, 1e-4])
    plain = wb.EvidentialClassifier().fit(study.learning, study.labels).predict_proba(study.testing)
    other = wb.EvidentialClassifier().fit(study.learning * units + 5, study.labels)
    assert other.predict_proba(study.testing * units + 5) == pytest.approx(plain, abs=1e-6)


def test_equal_cases_with_disjoint_labels_share_the_belief():
    fitted = wb.EvidentialClassifier().fit([[1.0, 2.0]] * 800, ["cat", "dog"] * 400)
    assert fitted.predict_proba([[1, 2]]) == pytest.approx(np.array([[0.5, 0.5]]))


def test_far_from_every_case_it_knows_nothing_and_follows_the_nearest():
    fitted = wb.EvidentialClassifier().fit([[0], [1], [5], [6], [3]], ["A", "A|B", "C", "C", "*"])
    assert fitted.predict_set([[1e6]]) == [{"A", "B", "C"}]
    assert fitted.predict([[1e6], [-1e300]]).tolist() == ["C", "A"]


@pytest.mark.parametrize("wild", [9999, 1e38, 1e308])
def test_two_wild_values_spoil_nothing(wild):
    study = case_studies.triangle(1)
    values = study.learning.copy()
    values[:2, 0] = wild, -wild
    fitted = wb.EvidentialClassifier().fit(values, study.labels)
    assert fitted.score(study.testing, study.test_classes) > 0.8


def test_a_label_that_allows_any_class_is_no_hit():
    base = CaseBase(np.array([[0.0], [1], [9], [10]]), [1, 1, 2, 2], ("A", "B"))
    assert base.judge(np.zeros((4, 1))).hit_rate([1, 2, 3, 0]) == 0.5


def test_a_case_is_no_witness_for_itself():
    base = CaseBase(np.array([[0.0], [1], [1.1], [50]]), [1, 1, 1, 2], ("A", "B"))
    assert base.judge_own().choices.tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ({}, ["A", set()], "case 2: its label names no class"),
        ({}, ["A", None], "label 2"),
        ({}, ["A"], "one label for each"),
        ({}, ["A", 1], "all text or all numbers"),
        ({}, ["*", "*"], "names no class|at least one"),
        ({"a": -1}, ["A", "B"], "above 0"),
        ({"cap": 1}, ["A", "B"], "below 1"),
    ],
)
def test_mistakes_are_named(options, labels, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.EvidentialClassifier(**options).fit([[0], [1]], labels)
