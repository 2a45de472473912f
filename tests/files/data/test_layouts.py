"""A table gives the same cells however it was saved, or a message that names the cause."""

import zipfile
from datetime import date, time
from itertools import accumulate

import polars as pl
import pytest
import xlsxwriter

from workbench.engine.errors import DataError, LimitError, WorkbenchError
from workbench.files.data.choices import ImportChoices
from workbench.files.data.reading import read_data
from workbench.files.data.sources import read_table

CLEAN = "Sky,Café,size\nsun,crème,1\nrain|sun,noir,2\nrain,,3\n"
ROWS = [("sun", "crème", "1"), ("rain|sun", "noir", "2"), ("rain", "", "3")]
HEAD, BODY = CLEAN.split("\n", 1)
SAVED_AS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "stated separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.strip(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.split()),
    "padded quotes": CLEAN.replace("noir", ' "noir" '),
    "title": "Weather log\n\n" + CLEAN,
    "title with a comma": "Weather, by day\n\n" + CLEAN,
    "padded title": "Weather log,,\n,,\n" + CLEAN,
    "comments": "# by: us, them\n# when: now\n" + CLEAN + "# end\n",
    "empty rows": CLEAN.replace("\n", "\n\n  \n,,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": f"{HEAD}\n" + BODY.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("rain,", f"{HEAD}\nrain,"),
    "units": f"{HEAD}\n,,(kg)\n{BODY}",
    "footnote": CLEAN + "\nCollected in spring\n",
    "padded footnote": CLEAN + ",,\nSource: us,,\n",
    "code fence": f"```\n{CLEAN}```\n",
    "total": CLEAN + "Total,,6\n",
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_same_cells_as_a_clean_file(saved, way):
    table = read_table(saved(SAVED_AS[way]))
    assert (table.header, list(table.rows())) == (("Sky", "Café", "size"), ROWS)


@pytest.mark.parametrize("head", [",a,b", "a,b", "rownames,a,b", "Unnamed: 0,a,b"])
def test_an_index_is_left_out(saved, head):
    assert list(read_data(saved(f"{head}\n1,x,y\n2,x,z\n5,w,y\n")).by_name) == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("X\n$5,000 to $9,999\nlow\nhigh\n", None),
        ("X\n1,5,0\n2,5,1\n3,5,0\n", None),
        ("rain,wet\nrain,wet\nsun,dry\n", [("rain", "wet"), ("sun", "dry")]),
        ('X\n"$5,000 to $9,999"\nlow\n', [("$5,000 to $9,999",), ("low",)]),
        ("X\na|b\na|c\n", [("a|b",), ("a|c",)]),
        ("X\na;b\nc\nd\n", [("a;b",), ("c",), ("d",)]),
        ("X,Y\n{a, b},c\na,{c,d}\n", [("{a, b}", "c"), ("a", "{c, d}")]),
        ('X,Y\n5" disk,c\n3" disk,d\n', [('5" disk', "c"), ('3" disk', "d")]),
        ('X,"Y\nZ"\n"a\nb",c\n', [("a\nb", "c")]),
        ("X;Y\n1,5;2,5\n3,5;4,5\n", [("1,5", "2,5"), ("3,5", "4,5")]),
        ("X,Y,Z\na,,\nb,,\nc,d,e\n", [("a", "", ""), ("b", "", ""), ("c", "d", "e")]),
        ("X,Y\na,b\n#1,c\n", [("a", "b"), ("#1", "c")]),
    ],
)
def test_cells_that_look_like_layout(saved, text, rows):
    if rows is None:
        with pytest.raises(DataError, match=r"line 2: it has 3 cells.*quotation marks"):
            read_table(saved(text))
    else:
        assert list(read_table(saved(text)).rows()) == rows


def test_spaces_separate_a_csv_file_only_between_quotes(saved):
    assert read_table(saved('"a" "b"\n"x" "u"\n"y" "v"\n')).header == ("a", "b")
    table = read_table(saved("a b\nx u\ny v\n"))
    assert (table.header, "if spaces separate" in table.notes[0]) == (("a b",), True)


def test_columns_parted_by_spaces(saved):
    assert list(read_table(saved("a  b\n 1 2\n3   4\n", "t.dat")).rows()) == [
        ("1", "2"),
        ("3", "4"),
    ]


@pytest.mark.parametrize("text", ["1.5,a\n2.5,b\n3,a\n", "y,y,n\ny,y,n\ny,y,n\nn,y,n\n"])
def test_a_table_with_no_header(saved, text):
    table = read_table(saved(text))
    assert (table.header[0], len(table)) == ("column 1", text.count("\n"))
    assert len(read_table(saved(text), ImportChoices(header=1))) == len(table) - 1


SURVEY = "m,yes\nf,no\nm,no\nf,no\n"


@pytest.mark.parametrize(
    "head",
    [
        "Site,North\nDate,May\n\nsex,smokes\n",
        "Survey of smokers\nsex,smokes\n",
        'sex,smokes\nYour sex?,Do you smoke?\n"{""ImportId"":""Q1""}","{""ImportId"":""Q2""}"\n',
        "sex,smokes\n\n",
    ],
)
def test_the_header_is_found_among_other_rows(saved, head):
    table = read_table(saved(head + SURVEY))
    assert (table.header, table.column("sex").cells()) == (("sex", "smokes"), list("mfmf"))


@pytest.mark.parametrize("between", ["", "\n"])
def test_two_rows_that_may_each_be_the_header_are_not_guessed(saved, between):
    path = saved(f"Survey,May\n{between}sex,smokes\n{SURVEY}")
    with pytest.raises(DataError, match="may be the header in place of line 1"):
        read_data(path)
    assert list(read_data(path, header=2 + len(between)).by_name) == ["sex", "smokes"]
    assert len(read_data(path, header=1)) == 5


@pytest.mark.parametrize(
    ("text", "header", "records"),
    [
        ("a,,c\nx,u,p\ny,v,q\nx,v,p\n", ("a", "column 2", "c"), 3),
        ("a,b,\nx,u,check this\ny,v,\nx,v,\n", ("a", "b", "column 3"), 3),
        ("2019,2020,2021\n1,5,2\n3,2,2\n", ("2019", "2020", "2021"), 2),
        ("2016,2020\n900,3000\n2500,800\n", ("2016", "2020"), 2),
        ("10,20\n0,1\n1,0\n1,1\n0,0\n", ("10", "20"), 4),
        ("20,10\n0,1\n1,0\n1,1\n0,0\n", ("column 1", "column 2"), 5),
        ("1990,2001\n1985,1999\n1995,2010\n", ("column 1", "column 2"), 3),
        (",b\nx,u\ny,v\nx,v\n", ("column 1", "b"), 3),
        (",Title,\na,b,c\nx,u,p\ny,v,q\n", ("a", "b", "c"), 2),
        ("a,,c\n1,2,3\n4,5,6\n7,8,9\n", ("a", "column 2", "c"), 3),
        ("A,B,C\nA,A,C\nB,B,A\nA,B,B\nC,C,C\n", ("A", "B", "C"), 4),
        ("Smokers, May\na,b,c\n" + SURVEY.replace("\n", ",x\n"), ("a", "b", "c"), 4),
        ("a\n\nx\ny\nx\n", ("a",), 3),
        ("Title\n\na\nx\ny\nx\n", ("a",), 3),
        ("a,b\nunknown,unknown\n1,2\n2,3\n", ("a", "b"), 3),
        ("a,b\nkg,years\n1,2\n2,3\n", ("a", "b"), 2),
        ("colour,size\n#f00,big\n#0f0,big\n#00f,\n", ("colour", "size"), 3),
        ("loss,n\npartial,3\nnone,5\ntotal,2\n", ("loss", "n"), 3),
        ("loss,n\npartial,3\nnone,5\ntotal,8\n", ("loss", "n"), 2),
        ("sex,kg\nm,70\nf,61\nm,80\nAverage,70.3\n", ("sex", "kg"), 3),
    ],
)
def test_no_record_is_taken_for_layout_nor_layout_for_a_record(saved, text, header, records):
    table = read_table(saved(text))
    assert (table.header, len(table)) == (header, records)


def test_repeated_names_are_told_apart(saved):
    table = read_table(saved("a,a,b\nx,y,z\n"))
    assert table.header == ("a", "a (2)", "b")
    assert "repeats the name" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "sun,noir\n", "line 5: it has 2 cells, but the header 3; column 3"),
        (CLEAN + "sun\n" + BODY, "line 5: it has 1 cell"),
        (CLEAN + "sun\n", "line 5: it has 1 cell"),
        (CLEAN + "#1\n" + BODY, "line 5: it has 1 cell"),
        (CLEAN + "a,b,c,d\na,b\n", "line 5: it has 4 cells"),
        (CLEAN + '"sun,noir,1\n' + BODY, "line 5: a quotation mark"),
        ("a b\n" + "".join(f"{n} {n}.5\n" for n in range(9)), "if spaces separate several"),
        (b"a,b\n\x81,\x8d\n", "name its encoding"),
        (HEAD, "no records"),
        ("\n", "it is empty"),
        (b"a,b\n\0\0,1\n", "not a table of text"),
    ],
)
def test_a_message_names_the_cause(saved, text, message):
    with pytest.raises(WorkbenchError, match=message):
        read_data(saved(text))


def test_lines_are_right_throughout_a_large_file(saved):
    tall, wide = ("a" * 999 + "\n\n") * 100, "c,d" * 4000
    rows = [f'{at},"{wide}"\n' if at % 7 else f'{at},"{tall}"\n\n' for at in range(600)]
    table = read_table(saved("".join(["n,text\n", *rows])))
    starts = accumulate((row.count("\n") for row in rows[:-1]), initial=2)
    assert table.lines.tolist() == list(starts)
    assert table.numbers("N").tolist() == list(range(600))


def test_too_many_columns_are_refused(saved):
    with pytest.raises(LimitError, match="10,001 columns"):
        read_table(saved(",".join(f"c{at}" for at in range(10_001)) + "\n"))


def test_a_workbook_with_a_title_and_several_sheets(tmp_path):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("About").write(0, 0, "Read me")
        sheet = book.add_worksheet("Log")
        sheet.write(1, 1, "Weather log")
        rows = [["Sky", "mass"], ["sun", 1.25e-12], [], [True, 2], ["007", 0.1234567890123]]
        for at, cells in enumerate(rows):
            sheet.write_row(3 + at, 1, cells)
    table = read_table(path)
    assert table.column("Sky").cells() == ["sun", "true", "007"]
    assert table.numbers("mass").tolist() == [1.25e-12, 2, 0.1234567890123]
    assert table.place(1, "Sky") == f"{path}, row 7, column Sky"
    with pytest.raises(DataError, match="no sheet 'Logs'; did you mean 'Log'"):
        read_table(path, ImportChoices(sheet="Logs"))


@pytest.mark.parametrize("declared", [True, False])
def test_a_small_workbook_that_implies_a_huge_sheet_is_refused(tmp_path, declared):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "X")
        sheet.write("XFD1000000", "stray")
        if not declared:
            sheet._write_dimension = lambda: None
    with pytest.raises(LimitError, match="up to cell XFD1000000"):
        read_table(tmp_path / "book.xlsx")


def test_a_workbook_with_dates_errors_and_a_far_cell_that_is_only_coloured(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["day", "time", "ratio"])
        sheet.write("A2", date(2020, 1, 2), book.add_format({"num_format": "dd/mm/yyyy"}))
        sheet.write("B2", time(8, 30), book.add_format({"num_format": "hh:mm"}))
        sheet.write_formula("C2", "=1/0", None, "#DIV/0!")
        sheet.write_blank("XFD1000000", None, book.add_format({"bg_color": "red"}))
    assert list(read_table(tmp_path / "book.xlsx").rows()) == [("2020-01-02", "08:30:00", "")]


def test_an_opendocument_sheet_keeps_its_times(tmp_path):
    cells = [
        'office:value-type="string" office:string-value="at"',
        'office:value-type="time" office:time-value="PT08H30M00S"',
    ]
    rows = "".join(f"<table:table-row><table:table-cell {c}/></table:table-row>" for c in cells)
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Log">{rows}</table:table>')
    assert read_table(tmp_path / "book.ods").column("at").cells() == ["08:30:00"]


def test_frames_with_typed_cells():
    frame = pl.DataFrame({"n": [1.0, float("nan")], "set": [["b", "a"], None], "on": [True, None]})
    assert list(read_table(frame.lazy()).rows()) == [("1.0", '["a", "b"]', "true"), ("", "", "")]
    ordered = pl.DataFrame({"X": pl.Series(["high"], dtype=pl.Enum(["low", "high"]))})
    assert read_data(ordered).variables[0].states == ("low", "high")


def test_pandas_floats_keep_their_short_spelling():
    frame = pytest.importorskip("pandas").DataFrame({"x": [0.1, None, 2]}, dtype="float32")
    assert read_table(frame).column("x").cells() == ["0.1", "", "2.0"]


@pytest.mark.parametrize("source", [42, {}, {"a": "xy"}, {"a": [1], "b": [1, 2]}])
def test_what_is_no_table_is_refused(source):
    with pytest.raises(DataError):
        read_table(source)


ARFF = """% A comment
@RELATION r
@attribute 'the sky' {'NA', "a, b", 'it\\'s'} % why not
@attribute n numeric
@data
NA, 1
"a, b",? % note
{1 2}
{0 'it\\'s'}
"""


def test_arff_with_quotes_comments_and_sparse_rows(saved):
    path = saved(ARFF, "data.arff")
    assert list(read_table(path).rows()) == [("NA", "1"), ("a, b", ""), ("NA", "2"), ("it's", "0")]
    column = read_data(path).column("the sky")
    assert (column.variable.states, column.sets) == (("NA", "a, b", "it's"), (1, 2, 4))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("NA, 1", "sun, 1", "line 6, column the sky: .*no state 'sun'"),
        ("NA, 1", "NA", "line 6: it has 1 values for 2"),
        ("NA, 1", "'NA, 1", "line 6: a quotation mark"),
        ("NA, 1", "NA, 1, {-3}", "line 6, column {weight}: '-3' cannot be a number of records"),
        ("{1 2}", "{7 2}", "line 8: '7 2' is not"),
        ("numeric", "relational", "line 4: the type"),
        ("@data", "", "line 6: an @attribute"),
        (ARFF[ARFF.index("@data") :], "", "no @data line"),
    ],
)
def test_mistakes_in_arff(saved, old, new, message):
    with pytest.raises(DataError, match=message):
        read_data(saved(ARFF.replace(old, new), "data.arff"))
