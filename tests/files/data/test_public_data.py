"""Published files, read with no options. The expected counts come from the `csv` module."""

import csv
import json
from collections import Counter

import pytest

from tests.records import cells
from tests.reference import reference
from workbench.files.data.choices import ColumnChoices, ImportChoices
from workbench.files.data.reading import import_data, read_data


def raw_rows(name, **options):
    with reference(f"data/{name}").open(encoding="cp1252", newline="") as file:
        return list(csv.reader(file, **options))


@pytest.mark.parametrize(
    ("name", "records", "variables", "gaps"),
    [
        ("vote.arff", 435, 17, 392),
        ("soybean.arff", 683, 36, 2337),
        ("breast.cancer.arff", 286, 10, 9),
        ("iris.arff", 150, 5, 0),
        ("waveform.txt", 5000, 22, 0),
        ("Diabetes.csv", 145, 6, 0),
        ("Chile.csv", 2700, 8, 295),
        ("cacm_links.tsv", 2720, 2, 0),
    ],
)
def test_sizes_and_gaps(name, records, variables, gaps):
    imported = import_data(reference(f"data/{name}"))
    assert (len(imported.data), len(imported.data.columns)) == (records, variables)
    assert sum(report.gaps for report in imported.reports) == gaps


def test_undecided_chileans_become_a_set():
    choices = ImportChoices(columns={"vote": ColumnChoices(answers={"U": ("Y", "N", "A")})})
    votes = [{"U": "A|N|Y"}.get(row[-1], row[-1]) for row in raw_rows("Chile.csv")[1:]]
    assert cells(read_data(reference("data/Chile.csv"), choices=choices), "vote") == votes


def test_dog_answers_are_sets_and_logs_are_left_out():
    data = read_data(reference("data/credal_Dog-4_answers.csv"))
    rows = raw_rows("credal_Dog-4_answers.csv", delimiter=";")[1:]
    assert cells(data, "answer") == ["|".join(sorted(json.loads(row[5]))) for row in rows]
    assert not {"log_id", "user", "timestamp", "answerhistory"} & set(data.by_name)


def test_a_survey_with_two_header_rows_and_ticked_boxes():
    data, rows = read_data(reference("data/StarWars.csv")), raw_rows("StarWars.csv")[2:]
    assert (len(data), len(data.columns)) == (1186, 37)
    seen = ["yes" if row[3] else "no" if any(row[3:9]) else "" for row in rows]
    assert cells(data, data.variables[2].name) == seen
    assert Counter(cells(data, "Household Income")) == Counter(row[-3] for row in rows)
