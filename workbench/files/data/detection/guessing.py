"""Proposals for a column: states in some order, numbers, or nothing to reason about."""

import re
from dataclasses import replace

import numpy as np

from workbench.engine import limits
from workbench.engine.arrays import Bools, Floats
from workbench.engine.errors import WorkbenchError
from workbench.engine.network.binning import format_cut
from workbench.engine.network.cells import GAPS
from workbench.engine.network.spelling import state_key
from workbench.files.data.choices import ColumnChoices, Kind
from workbench.files.data.columns.answers import Answers
from workbench.files.data.columns.quantities import Quantities
from workbench.files.data.detection.scales import propose_order

# Up to this many different numbers are states, and so are codes from 0 or 1 up to this size.
FEW_NUMBERS = 10
SMALL_NUMBER = 32
# With more different texts than this, most of which occur once, a column is free text.
_FEW_TEXTS = 20
# So many different texts are not even looked into for sets.
_COUNTLESS_TEXTS = 64 * limits.STATES
# In fewer records than this it means nothing that all cells differ.
_ENOUGH_RECORDS = 8

_INDEX_NAME = re.compile(r"row ?(names?|numbers?)?|index|#|no\.?|nr\.?|\.\.\.1", re.IGNORECASE)
_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|guid)($|[\W_])|^(user|respondent|participant|subject)$)|[a-z]I[Dd]$"
)
# A list inside quotation marks is a program's log, and no set.
_LOGGED = r'^("\[.*\]")?$'
_PLAIN_NUMBER = re.compile(r"[-+]?(\d{1,15}(\.\d{0,15})?|\.\d{1,15})([eE][-+]\d\d?)?")
_LONG_CODE = r"^\d{8,}$"

IDENTIFIER = "an identifier"


def guess_kind(quantities: Quantities, weights: Floats) -> tuple[Kind, str]:
    """Return the kind of a column, and why it is left out if it is. `weights` are by text."""
    column = quantities.column
    # Weights may be shares of 1, but each row is still a record.
    weights = np.maximum(weights, column.tallies)
    if column.declared:
        used = len(column.texts)
        is_identifier = quantities.table.declares_all and _rarely_recur(used, weights.sum())
        return _free_text(used) if is_identifier else ("states", "")
    if quantities.table.conventions == "netica" and column.name == "IDnum":
        return "left_out", IDENTIFIER
    if column.is_plain and not _ID_NAME.search(column.name):
        return "states", ""
    recorded = ~column.texts.is_in(list(GAPS)).to_numpy() | quantities.chosen
    if not (recorded & (column.texts != "*").to_numpy()).any():
        return "left_out", "it has no values"
    distinct, records = column.texts.filter(recorded).n_unique(), weights[recorded].sum()
    unique = distinct == column.tallies[recorded].sum()
    if unique and not column.named and column is quantities.table.columns[0]:
        return "left_out", "an index"
    many = distinct > FEW_NUMBERS or (unique and distinct > 2)
    # A column `subject` may hold `art` and `law`, whereas codes have digits.
    if many and _ID_NAME.search(column.name) and column.texts.str.contains(r"\d").any():
        return "left_out", IDENTIFIER
    if unique and distinct > 1 and _is_index(quantities, recorded, records):
        return "left_out", "an index"
    if kind := _guess_numeric(quantities, weights):
        return kind, IDENTIFIER if kind == "left_out" else ""
    names = _count_names(quantities)
    if names == distinct == records >= _ENOUGH_RECORDS:
        return "left_out", f"{IDENTIFIER} or free text: no two cells agree"
    if names > limits.STATES or _rarely_recur(names, records):
        return _free_text(names)
    if names > _FEW_TEXTS and column.texts.str.contains(_LOGGED).mean() == 1:
        return "left_out", f"free text: {names:,} different values"
    return "states", ""


def _rarely_recur(names: int, records: float) -> bool:
    return names > _FEW_TEXTS and names * 2 > records


def _free_text(names: int) -> tuple[Kind, str]:
    return "left_out", f"free text or {IDENTIFIER}: {names:,} different values"


def propose_states(answers: Answers) -> ColumnChoices:
    """Return a column's choices with one state for each number, and with a scale in its order."""
    choices = answers.choices
    if not answers.column.is_plain and (merges := _equal_numbers(answers)):
        choices = replace(choices, answers={**merges, **choices.answers})
        answers = replace(answers, choices=choices)
    if not (choices.order or choices.states or answers.target or choices.several == "all_of"):
        states = answers.variable.states
        order = propose_order(states) if len(states) <= _FEW_TEXTS else ()
        choices = choices if order == states[: len(order)] else replace(choices, order=order)
    return choices


def _equal_numbers(answers: Answers) -> dict[str, tuple[str, ...]]:
    """Map the other spellings of a number, as `.5` and `0.50` are, to the known or plainest one."""
    known = answers.target.states if answers.target else answers.choices.states or ()
    names = dict.fromkeys(name for names in answers.given for name in names or ())
    spellings: dict[float, list[str]] = {}
    for name in (*known, *names):
        if _PLAIN_NUMBER.fullmatch(name):
            spellings.setdefault(float(name), []).append(name)
    merges: dict[str, tuple[str, ...]] = {}
    for value, texts in spellings.items():
        state = min(
            texts, key=lambda text: (text not in known, text != format_cut(value), len(text))
        )
        others = (text for text in texts if text not in known)
        merges |= {text: (state,) for text in others if state_key(text) != state_key(state)}
    return merges


def _is_index(quantities: Quantities, recorded: Bools, records: float) -> bool:
    """Whether cells that all differ number the rows."""
    column = quantities.column
    if column.name.lower() == "rownames":
        return True
    values = column.readings.point[recorded]
    if np.isnan(values).any() or (values % 1).any():
        return False
    if _INDEX_NAME.fullmatch(column.name) and column is quantities.table.columns[0]:
        return True
    return bool(len(values) == records >= _ENOUGH_RECORDS and _counts_up(values))


def _counts_up(values: Floats) -> bool:
    return bool(values.min() >= 0 and values.max() - values.min() + 1 == len(values))


def _guess_numeric(quantities: Quantities, weights: Floats) -> Kind | None:
    """Return the kind of a column of numbers, or None if it is not one."""
    points, ranges, words = quantities.points, quantities.ranges, quantities.words
    texts = quantities.column.texts
    words = words & (texts != "*").to_numpy()
    numeric = points | ranges
    if words.sum() * 4 > numeric.sum() or not numeric.any():
        return None
    if texts.filter(points).str.contains(r"^0\d+$").any():
        return None
    if texts.filter(ranges).str.contains("..", literal=True).any():
        return "numbers"
    values = np.unique(quantities.table.likely_values(quantities.column)[points])
    whole = not (values % 1).any()
    if (
        whole
        and (not len(values) or values[0] <= 1)
        and np.abs(values).max(initial=0) <= SMALL_NUMBER
    ):
        return "states"
    if len(values) <= FEW_NUMBERS and (len(values) <= 2 or 2 * len(values) <= weights.sum()):
        return "states"
    if texts.filter(words).str.contains(r"\||^[\[{]").any():
        return None
    codes = texts.filter(points)
    if codes.str.contains(_LONG_CODE).all() and codes.str.len_bytes().n_unique() == 1:
        return "left_out"
    return "numbers"


def _count_names(quantities: Quantities) -> int:
    texts = quantities.column.texts
    sets = texts.str.contains(r"\||^[\[{]").any()
    if len(texts) > (_COUNTLESS_TEXTS if sets else 2 * limits.STATES):
        return len(texts)
    answers = Answers(quantities.table, quantities.column, quantities.choices)
    try:
        return len(answers.tallied(answers.meant))
    except WorkbenchError:
        return len(texts)
