"""The tables of comparisons and sweeps."""

from collections.abc import Sequence

from workbench.engine.formatting import percent
from workbench.engine.validation.comparison import Comparison, VariableComparison
from workbench.engine.validation.estimates import MEASURES, Measures, SetComparison
from workbench.engine.validation.outcomes import Links
from workbench.engine.validation.sweep import Sweep
from workbench.reports.marginals import BELIEF_BAR, SET, STATE, VARIABLE, bars_of
from workbench.reports.table import (
    BAR,
    BEL_TO_PL,
    ESTIMATE,
    P_VALUE,
    RANGE,
    RECORDS,
    SHARE,
    Bar,
    Cell,
    Column,
    Fine,
    ResultTable,
    Row,
    columns_of,
    decimals,
)

NO_FINDING = "(no finding)"

_VERDICT = Column("Marginal", key="verdict")
_DISTANCE, _RECORDS = Column("Distance", SHARE, "distance"), Column("Records", RECORDS, "records")
_CORRECTED, _FROM = Column("Corrected p", P_VALUE, "adjusted_p_value"), Column("From")
_JUDGEMENT = (_VERDICT, _DISTANCE, _CORRECTED, _RECORDS)
TEST_COLUMNS = (
    VARIABLE,
    _VERDICT,
    _DISTANCE,
    Column("p-value", P_VALUE, "p_value"),
    _CORRECTED,
    _RECORDS,
)


def test_cells(each: VariableComparison) -> Row:
    """Return a variable's test, under `TEST_COLUMNS`."""
    numbers = each.distance, each.p_value, each.adjusted_p_value, each.data.records
    return [each.name, each.verdict, *numbers]


def variables_table(comparison: Comparison) -> ResultTable:
    """Return a line for each variable, worst first."""
    return ResultTable([VARIABLE, *_JUDGEMENT], list(map(_judged, comparison.variables.values())))


def links_table(links: Links) -> ResultTable:
    """Return a line for each link that the model misses, the most missed first."""
    columns = [
        Column("Missed link", key="first"),
        Column("with", key="second"),
        Column("Bits in the data", decimals(3), "information"),
        Column("Bits missed", decimals(3), "missed"),
        _CORRECTED,
    ]
    rows: list[Row] = [
        [k.first, k.second, k.information, k.missed, k.adjusted_p_value] for k in links.missed
    ]
    return ResultTable(columns, rows)


def sweep_table(sweep: Sweep, most: int | None = None) -> ResultTable:
    """Return a line for each finding, worst first."""
    rows = [[str(t.finding or NO_FINDING), *_judged(t.worst)] for t in sweep.trials[:most]]
    return ResultTable([Column("Finding"), Column("Worst variable"), *_JUDGEMENT], rows)


def paired_bars_table(comparison: Comparison) -> ResultTable:
    """Return each variable's verdict, with Bel to Pl of its states from model and data."""
    rows: list[Row] = []
    for each in comparison.variables.values():
        pairs = each.model.frame, bars_of(each.model), bars_of(each.data, is_data=True)
        for at, (state, model, data) in enumerate(zip(*pairs, strict=True)):
            test = [""] * 4 if at else _judged(each)[:4]
            shown = None if each.fault else model
            rows.append([*test, state, (model.bel, model.pl), shown, (data.bel, data.pl), data])
    sides = [c for side in ("Model", "Data") for c in (Column(side, BEL_TO_PL), Column("", BAR))]
    return ResultTable([VARIABLE, *_JUDGEMENT[:3], STATE, *sides], rows)


def sets_table(sets: Sequence[SetComparison]) -> ResultTable:
    """Return the model's line and the data's for each set, with confidence intervals."""
    rows = [
        [name, side, *_telling(each, measures)]
        for each in sets
        for name, side, measures in _sides(each)
    ]
    return ResultTable([SET, _FROM, *columns_of(ESTIMATE, MEASURES)], rows)


def side_by_side_table(variable: VariableComparison) -> ResultTable:
    """Return the lines of `sets_table` for a screen: with bars, and the intervals below."""
    level, rows = Fine(f"{percent(1 - variable.alpha)} CI"), list[Row]()
    for each in variable.sets:
        for name, side, measures in _sides(each):
            m, bel, pl, betp = (one.value for one in measures)
            hidden = each.is_whole_frame or (side == "model" and variable.fault)
            bar = None if hidden else Bar(bel, pl, betp, side == "data")
            rows.append([name, side, bar, *_telling(each, [m, bel, pl, betp])])
            if measures.m.low < measures.m.high:
                intervals = [Fine(RANGE.text((one.low, one.high))) for one in measures]
                rows.append(["", level, None, *_telling(each, intervals)])
    return ResultTable([SET, _FROM, BELIEF_BAR, *columns_of(SHARE, MEASURES)], rows)


def _judged(each: VariableComparison) -> Row:
    return [each.name, each.verdict, each.distance, each.adjusted_p_value, each.data.records]


def _sides(each: SetComparison) -> list[tuple[str, str, Measures]]:
    name = "unknown (*)" if each.is_whole_frame and each.text == "*" else each.text
    return [(name, "model", each.model), ("", "data", each.data)]


def _telling(each: SetComparison, measures: Sequence[Cell]) -> Row:
    """Leave out the whole frame's Bel, Pl and BetP, which are always 1."""
    return [measures[0], None, None, None] if each.is_whole_frame else measures
