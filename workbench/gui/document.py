"""What one window holds: a network, findings, data and the lab's inputs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypeAlias
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.engine.network import edits
from workbench.engine.network.edits.drafts import carry_drafts
from workbench.engine.network.edits.table_draft import Sheet
from workbench.engine.network.findings import AnyFinding, Finding, applies, in_force
from workbench.engine.network.network import Network
from workbench.engine.network.variable import Variable
from workbench.engine.records.dataset import Dataset
from workbench.engine.results import Result
from workbench.files.bundled import is_example
from workbench.files.disk import changed_at
from workbench.files.session.values import LabInputs, Origin, Session
from workbench.gui import answers
from workbench.gui.history import History
from workbench.gui.live import Live

if TYPE_CHECKING:
    from workbench.engine.inference.ranges.values import Ranges
    from workbench.engine.validation.comparison import Comparison

# Ranges wait until the bars are painted, and for a pause between clicks.
_RANGES_AFTER_MS = 60

Part: TypeAlias = Literal["network", "data", "findings", "lab"]


@dataclass(frozen=True, slots=True)
class State:
    """Everything that undo brings back."""

    network: Network = field(default_factory=Network)
    findings: tuple[AnyFinding, ...] = ()
    dataset: Dataset | None = None
    dataset_name: str = ""
    # Tables with a row over 1, which no network can hold.
    drafts: tuple[Sheet, ...] = ()
    # The pages of the lab that do not hold their example.
    lab: Mapping[str, LabInputs] = field(default_factory=dict)
    # The state that each of some variables is set to from outside.
    interventions: tuple[Finding, ...] = ()

    def changes_from(self, other: "State") -> list[Part]:
        """Return the parts that differ, those that the others may follow from first."""
        differs: dict[Part, bool] = {
            "network": self.network is not other.network or self.drafts is not other.drafts,
            "data": self.dataset is not other.dataset,
            "findings": (self.findings, self.interventions)
            != (other.findings, other.interventions),
            "lab": self.lab != other.lab,
        }
        return [part for part, does in differs.items() if does]

    @property
    def variables(self) -> Mapping[str, Variable]:
        """What findings may name: the model's variables, or without a model the data's."""
        if self.dataset is not None and not self.network.variables:
            return self.dataset.by_name
        return self.network.by_name

    def without_idle_findings(self) -> Self:
        """Return this state with only the findings that apply to its variables."""
        held = (each for each in self.findings if applies(each, self.variables))
        settings = (each for each in self.interventions if applies(each, self.network.by_name))
        return replace(self, findings=tuple(held), interventions=tuple(settings))

    def intervened(self) -> Network:
        """Return the network with the interventions made."""
        network = self.network
        for each in self.interventions:
            network = edits.intervene(network, each.variable, each.states[0])
        return network


class Document(QObject):
    """The state, its file, and the results that follow it."""

    network_changed = Signal()
    findings_changed = Signal()
    dataset_changed = Signal()
    changed = Signal()
    replaced = Signal()
    file_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = State()
        self._intervened = self.state.network
        self.path: Path | None = None
        # When the file had last been written, as this document last read or wrote it.
        self.stamp = 0
        self.origins = WeakKeyDictionary[Dataset, Origin]()
        self._saved: State | None = self.state
        # A link to records that could not be read, which saving must not drop.
        self._unread = Origin()
        self.history = History(self, self._show)
        self.results_hidden = False
        # What a lesson adds to each edit, within the same undo step.
        self.after_edit: Callable[[Network], Network] = lambda network: network
        self.model_result: Live[Result] = Live(self, "Reasoning from the model")
        self.data_result: Live[Result] = Live(self, "Reasoning from the data")
        self.comparison: Live[Comparison] = Live(self, "Comparing model and data")
        self.ranges: Live[Ranges] = Live(self, "Finding the ranges")
        self._before_ranges = QTimer(self, singleShot=True, interval=_RANGES_AFTER_MS)
        self._before_ranges.timeout.connect(self._compute_ranges)
        self.model_result.changed.connect(self._await_ranges)
        self.model_result.changed.connect(self._compare)
        self.data_result.changed.connect(self._compare)

    @property
    def network(self) -> Network:
        """The model."""
        return self.state.network

    @property
    def interventions(self) -> tuple[Finding, ...]:
        """The states that variables are set to."""
        return self.state.interventions

    @property
    def intervened(self) -> Network:
        """The model that `model_result` is about: with the interventions made."""
        return self._intervened if self.interventions else self.network

    @property
    def findings(self) -> tuple[AnyFinding, ...]:
        """The findings, those switched off too."""
        return self.state.findings

    @property
    def findings_in_force(self) -> tuple[AnyFinding, ...]:
        """The findings that are switched on."""
        return in_force(self.state.findings)

    @property
    def dataset(self) -> Dataset | None:
        """The attached data."""
        return self.state.dataset

    @property
    def dataset_name(self) -> str:
        """What the attached data are called."""
        return self.state.dataset_name

    @property
    def origin(self) -> Origin:
        """Where the attached data came from."""
        return self._unread if self.dataset is None else self.origins.get(self.dataset, Origin())

    @property
    def drafts(self) -> tuple[Sheet, ...]:
        """The tables that are being typed and cannot be saved yet."""
        return self.state.drafts

    @property
    def variables(self) -> Mapping[str, Variable]:
        """What findings may name."""
        return self.state.variables

    @property
    def title(self) -> str:
        """The file's name, or else the model's."""
        return self.path.name if self.path else self.network.name or "Untitled"

    @property
    def is_modified(self) -> bool:
        """Whether anything differs from the file. Attaching an example's records is no work."""
        if self._saved is None or self.drafts:
            return True
        changes, file = self.state.changes_from(self._saved), self.origin.file
        if changes == ["data"] and file and self._saved.dataset is None:
            return not is_example(file.path)
        return bool(changes)

    def edit(
        self,
        label: str,
        change: Callable[[Network], Network],
        *,
        findings: Iterable[AnyFinding] | None = None,
        drafts: tuple[Sheet, ...] | None = None,
        merge: str = "",
    ) -> None:
        """Change the network as one undo step. A refused change raises, and nothing happens.

        Findings and drafts follow the change, unless new ones are given. Quick successive
        edits with the same `merge` key become one step.
        """
        network, carried = edits.apply(change, self.network, self.findings)
        if drafts is None:
            network, drafts = carry_drafts(self.drafts, change, self.network, network)
        network = self.after_edit(network)
        kept = tuple(carried if findings is None else findings)
        state = replace(self.state, network=network, findings=kept, drafts=drafts)
        if self.interventions and findings is None and network.variables != self.network.variables:
            followed = edits.apply(change, self.network, self.interventions)[1]
            state = replace(
                state, interventions=tuple(f for f in followed if isinstance(f, Finding))
            )
        self._push(label, state, merge)

    def set_findings(
        self,
        label: str,
        findings: Iterable[AnyFinding],
        *,
        interventions: Iterable[Finding] | None = None,
        merge: str = "",
    ) -> None:
        """Change the findings, and the interventions if they are given, as one undo step."""
        settings = self.interventions if interventions is None else tuple(interventions)
        state = replace(self.state, findings=tuple(findings), interventions=settings)
        self._push(label, state, merge)

    def set_lab(self, label: str, page: str, inputs: LabInputs | None, *, merge: str = "") -> None:
        """Change a page of the lab, with None back to its example, as one undo step."""
        lab = {name: each for name, each in {**self.state.lab, page: inputs}.items() if each}
        self._push(label, replace(self.state, lab=lab), merge)

    def attach(self, dataset: Dataset | None, name: str = "", origin: Origin | None = None) -> None:
        """Attach data, or with None detach them, as one undo step."""
        self._unread = Origin()
        if dataset is not None and origin:
            self.origins[dataset] = origin
        label = "Detach data" if dataset is None else "Attach data"
        self._push(label, replace(self.state, dataset=dataset, dataset_name=name), "")
        self.history.forget_old_data()

    def stage(self, label: str, state: State) -> None:
        """Show a prepared state as one undo step. It belongs to no file, and needs no saving.

        What the user put in the lab stays.
        """
        self._unread = Origin()
        self._push(label, replace(state, lab=self.state.lab), "")
        self.mark_saved(replace(self.state, lab={}), None)

    def restore(
        self,
        session: Session,
        path: Path | None,
        stamp: int,
        saved: Session | None,
        drafts: tuple[Sheet, ...] = (),
    ) -> None:
        """Start afresh on a session. `saved` is what its file holds, if that is known."""
        if session.data is not None:
            self.origins[session.data] = session.origin
        self.reset(replace(_state_of(session), drafts=drafts), path, modified=True)
        self._unread = session.origin if session.data is None else Origin()
        self.mark_saved(_state_of(saved) if saved else None, path, stamp)

    def reset(self, state: State, path: Path | None = None, *, modified: bool = False) -> None:
        """Start afresh, with no history."""
        self.history.clear()
        self.path, self._saved = path, None if modified else state
        self.stamp, self._unread = changed_at(path) if path else 0, Origin()
        for live in (self.model_result, self.data_result, self.comparison):
            live.compute(None)
        self._show(state, afresh=True)
        self.replaced.emit()
        self.file_changed.emit()

    def mark_saved(self, state: State | None, path: Path | None, stamp: int = 0) -> None:
        """Record that `state` is what `path` now holds, or with None that this is not known."""
        self._saved, self.path, self.stamp = state, path, stamp
        self.file_changed.emit()

    def recompute(self) -> None:
        """Compute all the results again, as after Cancel."""
        self._compute_model()
        self._compute_data()

    def hide_results(self, hidden: bool) -> None:
        """Have no results while a class works them out, or have them again."""
        if hidden != self.results_hidden:
            self.results_hidden = hidden
            self.recompute()

    def _push(self, label: str, state: State, merge: str) -> None:
        if state.variables != self.variables or state.interventions != self.interventions:
            state = state.without_idle_findings()
        if state != self.state:
            self.history.push(label, self.state, state, merge)

    def _show(self, state: State, *, afresh: bool = False) -> None:
        before, self.state = self.state, state
        new_findings = afresh or "findings" in state.changes_from(before)
        new_data = afresh or state.dataset is not before.dataset
        new_model = new_findings or meaning(state.network) != meaning(before.network)
        if new_model:
            self._intervened = state.intervened()
            self._compute_model()
        if new_model or new_data:
            self._compute_data()
        if afresh or state.network is not before.network:
            self.network_changed.emit()
        if new_data:
            self.dataset_changed.emit()
        if new_findings:
            self.findings_changed.emit()
        self.changed.emit()

    def _compute_model(self) -> None:
        if self.network.variables and not self.results_hidden:
            work = partial(answers.marginals, self.intervened, self.findings)
            self.model_result.compute_gradually(work)
        else:
            self.model_result.compute(None)

    def _await_ranges(self) -> None:
        self.ranges.await_inputs()
        self._before_ranges.start()

    def _compute_ranges(self) -> None:
        model = self.model_result
        if not model.stale and not model.job.running:
            inputs = self.intervened, self.findings
            work = model.value and partial(answers.ranges, *inputs, model.value)
            self.ranges.compute(work or None)

    def _compute_data(self) -> None:
        if self.dataset is None or self.results_hidden:
            self.data_result.compute(None)
        else:
            inputs = self.network, self.dataset, self.findings
            self.data_result.compute(partial(answers.data_marginals, *inputs))

    def _compare(self) -> None:
        model, data = self.model_result, self.data_result
        if self.dataset is not None and (model.stale or data.stale):
            self.comparison.await_inputs()
        elif self.dataset is not None and model.value and data.value:
            inputs = self.network, self.dataset, self.findings
            self.comparison.compute(partial(answers.comparison, *inputs))
        elif self.comparison.stale or self.comparison.value or self.comparison.error:
            self.comparison.compute(None)


def _state_of(session: Session) -> State:
    name = "" if session.data is None else session.data_name
    return State(
        session.network,
        session.findings,
        session.data,
        name,
        lab=session.lab,
        interventions=session.interventions,
    )


def meaning(network: Network) -> tuple[object, ...]:
    """Return the parts of a network that results depend on."""
    return network.variables, network.tables, network.relations, network.training
