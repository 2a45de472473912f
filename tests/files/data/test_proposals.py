"""What is proposed for a table is right or is named in a note, and a choice overrides it."""

import csv
import random
import shlex

import pytest
from click.testing import CliRunner

import workbench as wb
from tests.files.data.test_case_files import CASES
from tests.records import cells
from workbench.cli.main import main
from workbench.engine.network.variable import Variable
from workbench.files.data import summary
from workbench.files.data.choices import ColumnChoices, ImportChoices, read_lines, spell_lines
from workbench.files.data.reading import import_data, read_data


def read(path, **choices):
    imported = import_data(path, ImportChoices(**choices))
    return imported.data, " ".join(summary.notes(imported))


@pytest.mark.parametrize(
    ("name", "records", "lines"),
    [
        ("total_total", 1000, "line 6"),
        ("margins_All", 1000, "line 6"),
        ("subtotals", 1000, "3 lines (4, 7-8)"),
        ("total_de", 100, "line 4"),
    ],
)
def test_totals_are_no_records(name, records, lines):
    data, notes = read(CASES / f"{name}.csv", count="count")
    assert (data.total, f"Left out as a total: {lines}" in notes) == (records, True)
    assert read_data(CASES / f"{name}.csv", count="count", skip=[]).total >= 2 * records


@pytest.mark.parametrize(
    ("rows", "records"),
    [
        ("a,x,31 a,y,12 a,小计,43 b,x,5 b,y,9 b,小计,14", 57),
        ("a,x,31 a,y,12 Zw,,43 b,x,5 b,y,9 Zw,,14 Ges,,57", 57),
        ("a,x,3 a,y,4 a,Σ,7 b,x,5 b,y,9 b,Σ,14 Σ,x,8 Σ,y,13 Σ,Σ,21", 21),
        ("a,x,40 b,y,60 Razem,Razem,100", 100),
        ("a,x,10 b,y,20 c,z,30", 60),
        ("a,x,15 b,y,35 c,z,50", 100),
        ("a,x,20 a,y,30 b,x,30 b,y,20", 100),
        ("a,x,31 b,y,12 *,*,43", 86),
        ("a,x,31 b,y,12 ?,?,43", 86),
    ],
)
def test_a_total_shows_by_its_sum(saved, rows, records):
    assert read_data(saved("A,B,n\n" + rows.replace(" ", "\n")), count="n").total == records


@pytest.mark.parametrize(
    ("rows", "total"),
    [("a;1,250 b;2,5 c;3,75 Total;7,5", 7.5), ("a;1.250 b;300,5 c;200 Summe;1.750,5", 1750.5)],
)
def test_a_total_is_summed_by_the_files_decimal_mark(saved, rows, total):
    assert read_data(saved("A;n\n" + rows.replace(" ", "\n")), count="n").total == total


def test_the_range_of_binned_numbers_is_told_by_the_files_decimal_mark(saved):
    rows = "".join(f"a;{n},5\n" for n in range(2, 20))
    assert "x (1.25 to 19.5)" in read(saved(f"A;x\nb;1,250\n{rows}"))[1]


def test_a_record_that_is_called_total_and_sums_nothing_is_kept():
    assert cells(read_data(CASES / "total_last_once.csv"), "surgery")[30] == "Total"


def test_a_sum_that_may_be_chance_is_pointed_out(saved):
    assert "--skip 4 leaves it out" in read(saved("A,n\nja,2\nnein,3\nGesamt,5\n"), count="n")[1]


@pytest.mark.parametrize(
    ("name", "blank", "rows"), [("blank_rows", 2, 5), ("one_col_gaps", 10, 30), ("ticks_x", 12, 30)]
)
def test_blank_rows_are_counted_or_kept(name, blank, rows):
    data, notes = read(CASES / f"{name}.csv", gaps="unknown")
    assert (len(data), f"Left out as blank: {blank} lines" in notes) == (rows - blank, True)
    assert len(read_data(CASES / f"{name}.csv", skip=[])) == rows


def test_comments_and_counts_of_zero_are_named(saved):
    notes = read(saved("A,n\nx,1\n# so\ny,0\nz,4\n"), count="n")[1]
    assert "as chosen: line 3" in notes
    assert "count of 0: line 4" in notes


def test_a_skipped_line_may_have_any_length(saved):
    assert cells(read_data(saved("A,B\nx,y\n1,2,3\nz,y\n"), skip=[3]), "A") == ["x", "z"]
    assert spell_lines(read_lines("9-11; 5")) == "5, 9-11"


@pytest.mark.parametrize(
    ("name", "names", "records"),
    [
        ("nohead2", ["column 1", "column 2"], 31),
        ("nohead_01", ["column 1", "column 2"], 31),
        ("first_unique", ["dept", "status"], 31),
        ("head_years", ["2016", "2020", "2024"], 30),
        ("rec_eq_header3", ["rain", "wind", "fog"], 30),
        ("one_col_comma", ["city"], 30),
    ],
)
def test_the_first_line(name, names, records):
    data, notes = read(CASES / f"{name}.csv")
    assert (list(data.by_name), len(data)) == (names, records)
    assert "--header" in notes or name == "one_col_comma"


def test_one_column_of_decimal_commas(saved):
    assert cells(read_data(saved("dose\n0,5\n1,5\n0,5\n2\n0,5\n2\n")), "dose")[:2] == ["0.5", "1.5"]


@pytest.mark.parametrize(("name", "states"), [("dose", ("0.5", "1")), ("lead0", ("1", "2"))])
def test_one_number_is_one_state(name, states):
    imported = import_data(CASES / f"{name}.csv")
    variable = imported.data.variables[0]
    assert (variable.states, "merged" in summary.notes(imported)[0]) == (states, True)
    again = read_data(CASES / f"{name}.csv", choices=imported.settled_choices)
    assert again.variables[0] == variable
    assert read_data(CASES / f"{name}.csv", model=(variable,)).variables == (variable,)


def test_declared_spellings_of_a_number_stay_apart(one_column):
    model = (Variable("X", ("1.1", "1.10")),)
    assert cells(one_column(["1.1", "1.10"], model), "X") == ["1.1", "1.10"]


@pytest.mark.parametrize(
    ("name", "said", "options", "result"),
    [
        ("region_NA", "NA in region (10 rows)", "--map region NA NA", "APAC, EU, NA"),
        ("nps99", "In nps, 99 lies far", "--map nps 99 ?", "11 states"),
        ("zip", "zip (10001 to 98101)", "--as-states zip", "12 states"),
        ("years_once", "year (an index: 1990 to 2019)", "--as-states year", "30 states"),
        (
            "ticks_x",
            "In fever, cough and rash, every cell is x",
            "--skip none --map fever '' no",
            "no, x",
        ),
    ],
)
def test_a_note_names_the_column_the_values_and_the_option(name, said, options, result):
    command = ["data", str(CASES / f"{name}.csv")]
    notes = CliRunner().invoke(main, command).stderr
    assert said in notes
    assert options.split()[0] in notes
    assert result in CliRunner().invoke(main, command + shlex.split(options)).stdout


@pytest.mark.parametrize("oldest", [30, 32, 33, 40])
def test_ages_are_put_in_bins_however_far_they_run(one_column, oldest):
    assert one_column(list(range(18, oldest + 1)) * 4).variables[0].size == 4


def test_the_csv_limit_of_the_process_is_left_alone(saved):
    long = "x" * 200_000
    data = read_data(saved(f'A,B\n"{long}\ny",u\n'), header=1)
    assert (len(cells(data, "A")[0]), csv.field_size_limit()) == (200_002, 131_072)


@pytest.mark.parametrize(
    "scale",
    [
        "Never|Rarely|Sometimes|Often|Always",
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree|Don't know",
        "very_unlikely|somewhat_unlikely|somewhat_likely|very_likely",
        "Not at all sure|Not very sure|Somewhat sure|Very sure",
        "low|medium|high",
        "Under 18|18-24|25-64|Over 64",
        "$0 - $24,999|$25,000 - $99,999|$100,000+",
        "big apple|high street|low road",
        "1 to 2 years|3 to 6 months",
    ],
)
def test_answers_on_a_scale_are_in_its_order(one_column, scale):
    answers = scale.split("|") * 2
    random.Random(0).shuffle(answers)
    assert one_column(answers).variables[0].states == tuple(scale.split("|"))


def test_a_chosen_order_comes_first_and_admits_new_states(one_column):
    data = one_column(["low", "high", "odd"], order=("HIGH", "absent", "low"))
    assert data.variables[0].states == ("high", "low", "odd")


def test_a_skipped_question_is_offered_a_state():
    frame = {"Eats": ["no", "yes", "yes"] * 10, "How": ["", "rare", "well"] * 10}
    assert "wherever Eats is no" in summary.notes(import_data(frame))[0]
    choices = ImportChoices(gaps="unknown", columns={"How": ColumnChoices(gaps="not_applicable")})
    imported = import_data(frame, choices)
    assert imported.data.variables[1].states == ("rare", "well", "not applicable")
    assert (cells(imported.data, "How")[0], summary.notes(imported)) == ("not applicable", [])


def test_an_identifier_that_arff_declares_is_left_out_unless_it_is_wanted(saved):
    names = [f"animal{at}" for at in range(30)]
    head = f"@relation zoo\n@attribute name {{{','.join(names)}}}\n@attribute legs {{2,4,6}}\n@data"
    path = saved(
        "\n".join([head, *(f"{name},{2 + 2 * (len(name) % 2)}" for name in names)]), "z.arff"
    )
    data, notes = read(path)
    assert [(each.name, each.states) for each in data.variables] == [("legs", ("2", "4", "6"))]
    assert "name" in notes and "identifier" in notes
    kept, _ = read(path, columns={"name": ColumnChoices(kind="states")})
    assert kept.variables[0].states == tuple(names)
    model = wb.Network([Variable("name", tuple(names))])
    assert read_data(path, model=model).variables[0].states == tuple(names)


def test_small_weights_do_not_make_an_arff_attribute_an_identifier(saved):
    towns = [f"town{at}" for at in range(30)]
    head = f"@relation r\n@attribute town {{{','.join(towns)}}}\n@attribute legs {{2,4}}\n@data"
    data, _ = read(saved("\n".join([head, *(f"{t},2,{{0.005}}" for t in towns * 7)]), "w.arff"))
    assert data.variables[0].states == tuple(towns)


def test_weights_that_sum_to_one_do_not_make_a_column_free_text(saved):
    rows = [f"town {chr(97 + at % 25)},{at % 4 + 3},0.005" for at in range(200)]
    data, _ = read(saved("\n".join(["Town,Rooms,Weight", *rows])), count="Weight")
    assert [(each.name, each.size) for each in data.variables] == [("Town", 25), ("Rooms", 4)]
