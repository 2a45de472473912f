"""Tables of cases: features, and a set of possible classes or a mass function."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.engine.applications.case_base import Cases
from workbench.engine.applications.case_labels import Label
from workbench.engine.arrays import Floats
from workbench.engine.beliefs.mass import MassFunction
from workbench.engine.beliefs.sets import WHOLE_FRAME, full_mask, mask_of, split_set
from workbench.engine.errors import DataError
from workbench.engine.formatting import listed
from workbench.engine.network.cells import GAPS
from workbench.engine.network.spelling import Spellings
from workbench.engine.network.variable import Variable
from workbench.files.data.choices import ColumnChoices
from workbench.files.data.columns.answers import Answers
from workbench.files.data.columns.quantities import Quantities
from workbench.files.data.detection.guessing import FEW_NUMBERS, guess_kind
from workbench.files.data.text_table import TextColumn, TextTable
from workbench.files.disk import PathLike
from workbench.files.lab.tables import NameBook, Reader, column_called, refuse_unless

# What the columns of masses are called, taken together.
MASSES = "m(…)"

_CLASS_NAMES = ("class", "label", "classes", "labels")
_MASS_NAME = re.compile(r"m ?\((.+)\)")
# Masses written with two decimals may sum to a little over 1.
_ROUNDING = 0.021


@dataclass(frozen=True, slots=True)
class Learning:
    """Learning cases, the column that held their classes, and all the columns."""

    cases: Cases
    class_column: str
    header: tuple[str, ...]


def read_learning(
    path: PathLike,
    reader: Reader,
    *,
    label: str = "",
    features: Sequence[str] = (),
    categorical: Sequence[str] = (),
) -> Learning:
    """Read learning cases.

    By default the labels are the masses in columns such as `m(A|B)`, else in the column `class`
    or `label`, else in the only column of words, else in the last. The features are the other
    columns, less identifiers. Those in `categorical` hold categories even if they are numbers.
    """
    table = reader.table(path, [*_CLASS_NAMES, *features])
    masses = _mass_columns(table)
    if masses and label in ("", MASSES):
        column = column_called(table, *_CLASS_NAMES)
        names = (name for each in masses.values() for name in split_set(each))
        classes = tuple(dict.fromkeys(map(NameBook(), (n for n in names if n != WHOLE_FRAME))))
        source, labels = MASSES, _masses(table, classes)
    else:
        column = table.column(label) if label else _class_column(table)
        answers = Answers(table, column, ColumnChoices())
        source, classes, labels = column.name, answers.variable.states, _sets(answers)
    others = [each for each in table.columns if each is not column and each not in masses]
    coded = [table.column(name) for name in categorical]
    chosen = list(dict.fromkeys(map(table.column, features)))
    chosen = chosen or _features(table, others, coded, reader.notes)
    if not chosen or not set(chosen) <= set(others):
        raise DataError(table.where, f"it needs a column of features besides {source}")
    categories = {
        at: Answers(table, each, ColumnChoices()).variable.states
        for at, each in enumerate(chosen)
        if each in coded or not _is_numeric(each)
    }
    if categories:
        reader.notes.append(
            f"Read as categories: {listed([chosen[at].name for at in categories])}."
        )
    used = tuple(each.name for each in chosen)
    values = _values(table, used, categories, reader.notes)
    (kept,) = np.nonzero(~np.isnan(values).all(axis=1) & np.array([each != 0 for each in labels]))
    if not len(kept):
        raise DataError(table.where, "no case has both a label and a feature")
    if left_out := len(table) - len(kept):
        what = f"Learning cases with no label or no feature are left out: {left_out:,} of them."
        reader.notes.append(what)
    if len(classes) > 20 and 2 * len(classes) > len(kept):
        what = f"{len(classes):,} classes are too many for {len(kept):,} cases"
        raise DataError(f"{table.where}, column {source}", f"{what}; name the class column")
    labels, lines = [labels[at] for at in kept.tolist()], table.lines[kept].tolist()
    cases = Cases(used, values[kept], classes, labels, lines, categories)
    return Learning(cases, source, header_of(table))


def read_queries(path: PathLike, learning: Learning, reader: Reader) -> Cases:
    """Read cases to classify. Their labels, if they are given, only serve to score the result."""
    known, source = learning.cases, learning.class_column
    table = reader.table(path, [*known.features, source])
    values = _values(table, known.features, known.categories, reader.notes)
    labels: list[Label] = [0] * len(table)
    if column := column_called(table, *(_CLASS_NAMES if source == MASSES else [source])):
        target = Variable(column.name, known.classes)
        labels = _sets(Answers(table, column, ColumnChoices(), target))
    elif _mass_columns(table):
        labels = _masses(table, known.classes)
    return replace(known, values=values, labels=labels, lines=table.lines.tolist())


def header_of(table: TextTable) -> tuple[str, ...]:
    """Return the columns' names, with `MASSES` standing for all the columns of masses."""
    masses = _mass_columns(table)
    return tuple(dict.fromkeys(MASSES if each in masses else each.name for each in table.columns))


def _mass_columns(table: TextTable) -> dict[TextColumn, str]:
    """Return the columns of masses, with their sets. One alone, as `m(kg)`, is a feature."""
    found = {each: _MASS_NAME.fullmatch(each.name) for each in table.columns}
    sets = {each: match[1].strip() for each, match in found.items() if match}
    return sets if len(sets) > 1 else {}


def _masses(table: TextTable, classes: tuple[str, ...]) -> list[Label]:
    """Return each row's mass function. A blank is 0, and what is left of 1 is on the frame."""
    columns, spellings = _mass_columns(table), Spellings(classes)
    masks = [
        full_mask(len(classes))
        if text == WHOLE_FRAME
        else mask_of(
            [spellings.find(name) or name for name in split_set(text)],
            classes,
            where=f"{table.where}, column {each.name}",
        )
        for each, text in columns.items()
    ]
    cells = np.column_stack([table.numbers(each.name, gaps=True) for each in columns])
    blank, cells = np.isnan(cells), np.nan_to_num(cells)
    for each, masses in zip(columns, cells.T, strict=True):
        refuse_unless(table, each, (masses >= 0) & (masses <= 1), "a mass must be from 0 to 1")
    totals = cells.sum(axis=1, keepdims=True)
    if totals.max() > 1 + _ROUNDING:
        what = f"the masses sum to {totals.max():.6g}, which is more than 1"
        raise DataError(table.place(int(totals.argmax())), what)
    rows = (np.c_[cells, (1 - totals).round(12).clip(0)] / totals.clip(1)).tolist()
    masks.append(full_mask(len(classes)))
    return [
        0 if all(gaps) else MassFunction.from_masks(classes, zip(masks, row, strict=True))
        for row, gaps in zip(rows, blank.tolist(), strict=True)
    ]


def _sets(answers: Answers) -> list[Label]:
    return [answers.masks[code] for code in answers.column.codes.tolist()]


def _values(
    table: TextTable,
    features: Sequence[str],
    categories: Mapping[int, tuple[str, ...]],
    notes: list[str],
) -> Floats:
    return np.column_stack(
        [
            _codes(table, table.column(name), categories[at], notes)
            if at in categories
            else table.numbers(name, gaps=True)
            for at, name in enumerate(features)
        ]
    )


def _codes(
    table: TextTable, column: TextColumn, categories: tuple[str, ...], notes: list[str]
) -> Floats:
    """Return the position of each row's category. A set, or a new category, is a gap."""
    given = Answers(table, column, ColumnChoices(), Variable(column.name, categories)).given
    spellings, codes = Spellings(categories), np.full(len(given), np.nan)
    for at, names in enumerate(given):
        if names and len(names) == 1 and (name := spellings.find(names[0])):
            codes[at] = categories.index(name)
    if unread := column.tallies[np.isnan(codes) & list(map(bool, given))].sum():
        what = f"sets and new categories are taken as gaps: {unread:,} of them"
        notes.append(f"In the column {column.name}, {what}.")
    return codes[column.codes]


def _class_column(table: TextTable) -> TextColumn:
    if named := column_called(table, *_CLASS_NAMES):
        return named
    words = [each for each in table.columns if not _is_numeric(each) and not _why_left(table, each)]
    column = words[0] if len(words) == 1 else table.columns[-1]
    if (table.likely_values(column) % 1 > 0).any():
        raise DataError(table.where, "no column looks like classes; name the class column")
    return column


def _features(
    table: TextTable, columns: list[TextColumn], coded: list[TextColumn], notes: list[str]
) -> list[TextColumn]:
    features = []
    for column in columns:
        if column not in coded and (reason := _why_left(table, column)):
            notes.append(f"The column {column.name} is no feature: {reason}.")
        else:
            features.append(column)
    return features


def _is_numeric(column: TextColumn) -> bool:
    """Whether most cells are numbers. The rest are then mistakes to report.

    Where a few numbers stand beside words that recur, as in 2, 4 and `more`, all are categories.
    """
    numeric = column.readings.numeric
    words = column.tallies[~column.texts.is_in(list(GAPS)).to_numpy() & ~numeric]
    if column.declared or (len(words) and words.min() > 1 and numeric.sum() <= FEW_NUMBERS):
        return False
    return bool(column.tallies[numeric].sum() >= words.sum())


def _why_left(table: TextTable, column: TextColumn) -> str:
    return guess_kind(Quantities(table, column, ColumnChoices()), column.tallies.astype(float))[1]
