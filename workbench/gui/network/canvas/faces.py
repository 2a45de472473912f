"""What each card says, as plain values: a card is painted again only when its face changes."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import takewhile
from typing import Literal, NamedTuple, TypeAlias

from workbench.engine.beliefs.bounds import out_of_range, value_out_of_range
from workbench.engine.errors import TotalConflictError
from workbench.engine.formatting import format_interval, percent
from workbench.engine.inference.ranges.values import Range
from workbench.engine.network.findings import AnyFinding, Finding, MassFinding, RuleFinding
from workbench.engine.network.geometry.layout import MOST_ROWS
from workbench.engine.network.network import Arc, Caption
from workbench.engine.network.variable import Variable
from workbench.engine.results import Marginal, Result
from workbench.gui.document import Document
from workbench.reports.marginals import bars_of
from workbench.reports.table import Bar

Mark: TypeAlias = Literal["", "observed", "excluded", "set"]
# The names of the theme's colours.
Tone: TypeAlias = Literal["muted", "finding", "intervention", "warning", "error"]
_LONG_STATE = 18
_LARGEST_WHISKER_ERROR = 0.05


class Row(NamedTuple):
    """One state. Its `label` may leave out words that all the states share."""

    state: str
    mark: Mark
    model: Bar | None
    data: Bar | None
    label: str


class Face(NamedTuple):
    """One shape. `more` counts the states that have no row, or the variables in a group.

    A `fault` says why the model's numbers are out of range, and so not shown. Its `heat`, from
    0 to 1, is how much it matters to the target.
    """

    title: str
    rows: tuple[Row, ...] = ()
    more: int = 0
    badges: tuple[tuple[str, Tone], ...] = ()
    tone: Tone = "muted"
    sampled: bool = False
    stale: bool = False
    data_stale: bool = False
    fault: str = ""
    logarithmic: bool = False
    colour: str = ""
    heat: float = 0.0

    @property
    def row_count(self) -> int:
        """How many rows a card has, counting the one that offers more states."""
        return len(self.rows) + bool(self.more)


class Look(NamedTuple):
    """What the user has asked to see: the bars' scale, the arcs' strengths, the cards' heat."""

    logarithmic: bool = False
    strengths: Mapping[Arc, float] | None = None
    target: str = ""
    heat: Mapping[str, float] = {}


@lru_cache(maxsize=4096)
def interval_text(bar: Bar) -> str:
    """Show Bel to Pl, or one number where they meet."""
    return format_interval(bar.bel, bar.pl, 3)


def with_whiskers(bars: list[Bar], found: Range) -> list[Bar]:
    """Add each state's range, where it says more than Bel and Pl and is known well enough."""
    if found.inside == 1 or len(bars) != len(found.frame):
        return bars
    made = []
    for bar, state in zip(bars, found.frame, strict=True):
        ends = found.lower([state]), found.upper([state])
        error = max(found.lower_error([state]), found.upper_error([state]))
        is_sound = error <= _LARGEST_WHISKER_ERROR and not value_out_of_range(*ends)
        is_wider = format_interval(*ends, 3) != interval_text(bar)
        made.append(bar._replace(whiskers=ends) if is_sound and is_wider else bar)
    return made


def short_labels(states: Sequence[str]) -> list[str]:
    """Drop the words that long names all start or end with, so that what differs can be seen."""
    if len(states) < 2 or max(map(len, states)) <= _LONG_STATE:
        return list(states)
    words = [state.split(" ") for state in states]
    spare = min(map(len, words)) - 1
    head = min(spare, _shared(words))
    tail = min(spare - head, _shared([each[::-1] for each in words]))
    return [
        "…" * bool(head) + " ".join(each[head : len(each) - tail]) + "…" * bool(tail)
        for each in words
    ]


def _shared(lines: list[list[str]]) -> int:
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*lines, strict=False))))


def marginal_in(result: Result | None, variable: Variable) -> Marginal | None:
    """Return a variable's marginal, unless the result is from before its states changed."""
    if result is None or variable.name not in result:
        return None
    marginal = result[variable.name]
    return marginal if marginal.frame == variable.states else None


def findings_at_odds(document: Document) -> list[AnyFinding]:
    """Return the findings that leave nothing possible between them."""
    live = document.model_result
    if live.stale or not isinstance(live.error, TotalConflictError):
        return []
    named = set(live.error.findings)
    return [each for each in document.findings_in_force if str(each) in named]


class Faces:
    """The document's results at one moment. Each face is made when it is first asked for.

    With `dim`, results that are out of date are marked as stale. The `look` is that from
    `before`.
    """

    def __init__(
        self, document: Document, *, dim: bool = True, before: "Faces | None" = None
    ) -> None:
        self._network = document.network
        live = document.model_result
        self._model = live.preview or live.value
        self._ranges = None if document.ranges.stale else document.ranges.value
        self.look: Look = before.look if before else Look()
        self.interventions = {each.variable: each.states[0] for each in document.interventions}
        # The records were not made under the interventions, so they are no match for the bars.
        self.has_data = document.dataset is not None and not self.interventions
        self._data = document.data_result.value if self.has_data else None
        self.has_findings = bool(document.findings_in_force)
        self._stale = dim and live.stale and not live.preview
        self._data_stale = dim and document.data_result.stale
        self._findings: defaultdict[str, list[Finding | MassFinding]] = defaultdict(list)
        for each in document.findings:
            if each.enabled and not isinstance(each, RuleFinding):
                self._findings[each.variable].append(each)
        self._at_odds = {
            variable.name
            for each in findings_at_odds(document)
            for variable in each.relation(self._network.by_name).scope
        }
        comparison = None if dim and document.comparison.stale else document.comparison.value
        self._disagreeing = set(comparison.disagreeing if comparison and self.has_data else ())
        self._drafts = {sheet.table.variable.name for sheet in document.drafts}
        self._shown: dict[Variable, list[int]] = dict(before._shown) if before else {}
        self._made: dict[str, Face] = {}
        self._groups: dict[str, Face] = {}

    def of(self, kind: str, name: str) -> Face:
        """Return the face of a variable, relation, folded group, or note named by its index."""
        if kind == "note":
            return Face(self._network.notes[int(name)].text)
        if kind == "relation":
            caption = self._network.relation_captions.get(name, Caption())
            return Face(caption.label or name, colour=caption.colour)
        if kind == "group":
            return self._group(name)
        if name not in self._made:
            card = self._card(self._network.by_name[name])
            self._made[name] = card._replace(
                logarithmic=self.look.logarithmic,
                colour=self._network.caption(name).colour,
                heat=self.look.heat.get(name, 0.0),
            )
        return self._made[name]

    def _group(self, name: str) -> Face:
        """Say how many variables a group hides, and what would show on their cards."""
        if name not in self._groups:
            members = set(self._network.members([name]))
            kinds: list[tuple[Collection[str], str, Tone]] = [
                (self._at_odds, "in conflict", "error"),
                (self._disagreeing, "≠ data", "error"),
                (self.interventions, "set", "intervention"),
                (self._findings, "observed", "finding"),
            ]
            counts = ((len(members.intersection(names)), text, tone) for names, text, tone in kinds)
            badges = tuple((f"{count} {text}", tone) for count, text, tone in counts if count)
            self._groups[name] = Face(
                name,
                more=len(members),
                badges=badges,
                tone=badges[0][1] if badges else "muted",
                colour=self._network.groups[name].colour,
                heat=max((self.look.heat.get(each, 0.0) for each in members), default=0.0),
            )
        return self._groups[name]

    def _card(self, variable: Variable) -> Face:
        name = variable.name
        marginal, counted = marginal_in(self._model, variable), marginal_in(self._data, variable)
        fault = out_of_range(marginal) if marginal else ""
        marginal = None if fault else marginal
        model = bars_of(marginal) if marginal else None
        if model and self._ranges and (found := self._ranges.get(name)):
            model = with_whiskers(model, found)
        data = bars_of(counted, is_data=True) if counted else None
        marks = self.marks(name)
        shown = self._states_shown(variable, model, marks)
        states = [variable.states[at] for at in shown]
        rows = tuple(
            Row(
                state,
                marks.get(state, ""),
                model[at] if model else None,
                data[at] if data else None,
                label,
            )
            for at, state, label in zip(shown, states, short_labels(states), strict=True)
        )
        sampled = bool(marginal and marginal.method == "sampled")
        badges = self._badges(name, sampled=sampled, pseudo=bool(marginal and marginal.is_pseudo))
        badges = (("out of range", "error"), *badges) if fault else badges
        tone: Tone = "finding" if name in self._findings else "muted"
        tone = "intervention" if name in self.interventions else tone
        if name in self._at_odds or fault or name in self._disagreeing:
            tone = "error"
        title, more = self._network.caption(name).label or name, variable.size - len(rows)
        return Face(title, rows, more, badges, tone, sampled, self._stale, self._data_stale, fault)

    def marks(self, name: str) -> dict[str, Mark]:
        """Tick the states that every source allows, and strike out only what is certain."""
        sources = [each for each in self._findings.get(name, ()) if isinstance(each, Finding)]
        states, marks = self._network.by_name[name].states, dict[str, Mark]()
        if sets := [set(each.states) for each in sources if each.reliability]:
            marks.update(dict.fromkeys(set.intersection(*sets), "observed"))
        for each in sources:
            if each.reliability == 1 and len(each.states) > 1:
                marks.update(dict.fromkeys(set(states).difference(each.states), "excluded"))
        if name in self.interventions:
            marks[self.interventions[name]] = "set"
        return marks

    def _badges(self, name: str, *, sampled: bool, pseudo: bool) -> tuple[tuple[str, Tone], ...]:
        sources = self._findings.get(name, [])
        reliability = sources[0].reliability if len(sources) == 1 else 1
        gate = table.gate if (table := self._network.table_by_name.get(name)) else None
        offers: list[tuple[bool, str, Tone]] = [
            (name in self._at_odds, "conflict", "error"),
            (name in self._drafts, "over 1", "error"),
            (name in self._disagreeing, "≠ data", "error"),
            (name in self.interventions, "set", "intervention"),
            (name == self.look.target, "target", "warning"),
            (pseudo, "pseudo", "warning"),
            (len(sources) > 1, f"{len(sources)} sources", "finding"),
            (reliability < 1, percent(reliability), "finding"),
            (gate is not None, gate.title if gate else "", "muted"),
            (sampled, "sampled", "muted"),
        ]
        return tuple((text, tone) for holds, text, tone in offers if holds)

    def _states_shown(
        self, variable: Variable, bars: list[Bar] | None, marks: Mapping[str, Mark]
    ) -> list[int]:
        """Choose the likeliest states, but move no row that has just been clicked."""
        if variable.size <= MOST_ROWS:
            return list(range(variable.size))
        shown = self._shown.get(variable, [])
        if not any(marks.get(variable.states[at]) in ("observed", "set") for at in shown):
            shown = nlargest(
                MOST_ROWS - 1,
                range(variable.size),
                key=lambda at: (
                    marks.get(variable.states[at]) in ("observed", "set"),
                    round(bars[at].betp or 0, 9) if bars else 0,
                ),
            )
            self._shown[variable] = shown = sorted(shown)
        return shown
