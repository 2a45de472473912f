"""The Learn workspace: three tabs over the attached data."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from workbench.engine.learning.adoption import adopted, in_terms_of
from workbench.engine.network.geometry.spacing import arranged
from workbench.engine.network.network import Network
from workbench.engine.progress import Progress, portion
from workbench.engine.records.dataset import Dataset
from workbench.gui import theme
from workbench.gui.actions import action
from workbench.gui.choices import Kept
from workbench.gui.jobs import LatestJob
from workbench.gui.learn.fit_form import FitForm
from workbench.gui.learn.fit_page import FitPage, fitted, without_relations
from workbench.gui.learn.independence_page import IndependenceForm, IndependencePage
from workbench.gui.learn.outcome import Outcome
from workbench.gui.learn.search_form import Request, SearchForm
from workbench.gui.learn.search_page import SearchPage
from workbench.gui.shell import Shell
from workbench.gui.tabs import Tabs
from workbench.gui.widgets.layout import button, column, holder, row
from workbench.gui.widgets.notices import EmptyState
from workbench.gui.widgets.room import Stack
from workbench.gui.widgets.text import Label, restyle
from workbench.gui.workspace import Workspace

if TYPE_CHECKING:
    from workbench.engine.learning.learner import Learned

_SEARCH, _FIT, _TEST, _NO_DATA = range(4)
_ADOPT_TIP = "Replace the model by the learned network. Undo brings it back"
_READY = (
    "auto-fix",
    "Learn a network from these data",
    "Choose the variables and what you already know, and press Learn. "
    "The model stays as it is until you adopt the result.",
)
_TABS = {
    "Learn arcs": "Learn a whole network, arcs and tables, from the data",
    "Fit tables": "Keep the arcs that are drawn, and estimate their tables from the data",
    "Test independence": "Test whether two variables are independent, given some others",
}


class LearnWorkspace(Workspace):
    """Learns from the attached data. Nothing touches the model until the user adopts it."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._data: Dataset | None = None
        self._request: Request | None = None
        self._learned: Learned | None = None
        self._handing_over = LatestJob(self, "Laying out the network")
        self.form, self.search = SearchForm(self.learn), SearchPage()
        self.fit_form, self.fit = FitForm(), FitPage(self._use_tables)
        self.question, self.test = IndependenceForm(), IndependencePage()
        self._outdated = Label("The settings have changed", "warning")
        self._outdated.setToolTip("Learn again to apply them")
        self._adoption = button("Adopt", self._adopt, primary=True, tip=_ADOPT_TIP)
        self._offers = holder(row(self._outdated, self._adoption))
        self._no_model = EmptyState(
            "graph-outline",
            "There are no arcs to fit",
            "Draw a network whose variables are named as the columns are, or learn one.",
            button("Draw a model", lambda: shell.go_to("network"), primary=True),
        )
        self.fit.addWidget(self._no_model)
        self._lay_out()
        self._add_commands()
        self.document.changed.connect(self._follow_data)
        self.search.changed.connect(self._keep_result)
        self.form.changed.connect(self._show_status)
        self._follow_data()
        self.follow(
            self._refresh,
            self.document.changed,
            self.tabs.currentChanged,
            self.fit_form.changed,
            self.question.changed,
        )
        # A result is not saved, but learned again.
        learned = Kept(lambda: self._request is not None, lambda yes: self.learn() if yes else None)
        self.keep(search=self.form.kept, learned=learned, tab=self.tabs)
        self.keep(fit=self.fit_form.kept, test=self.question.kept)

    def reveal(self, subject: str) -> None:
        """With `run`, start learning."""
        if subject == "run":
            self.learn()

    def learn(self) -> None:
        """Learn a network as the form says."""
        self.tabs.setCurrentIndex(_SEARCH)
        data, model, request = self._data, self.document.network, self.form.request()
        if data is None or not request.variables:
            return

        def work(progress: Progress) -> Outcome:
            from workbench.engine.learning.learner import learn_with

            records = in_terms_of(model, data)
            learned = learn_with(
                records, request.settings, request.variables, portion(progress, 0, 0.9)
            )
            return Outcome(learned, model, portion(progress, 0.9, 1))

        self._forget_result()
        self._request = request
        self.search.request(work, work)

    def _add_commands(self) -> None:
        command = partial(action, self, labelled=True)
        self._run = command(
            "&Learn",
            self.learn,
            icon="auto-fix",
            shortcut="Ctrl+Return",
            tip="Learn arcs and tables",
        )
        tip = "Open the learned network in a new window"
        self._adopt_command = command("&Adopt", self._adopt, icon="check", tip=_ADOPT_TIP)
        self._open_command = command("&Open as new", self._open_as_new, icon="open-in-new", tip=tip)
        self.add_to_menu("own", [self._run, self._adopt_command, self._open_command])
        self.add_to_toolbar([self._run, self._adopt_command, self._open_command])

    def _lay_out(self) -> None:
        self.tabs, self._stack = Tabs("Ways to learn", _TABS), Stack()
        no_data = EmptyState(
            "auto-fix",
            "There are no data to learn from",
            "Open a file of records, or sample the model and see how much of it comes back.",
            button("Open data…", lambda: self.shell.go_to("data", "open"), primary=True),
            button("Sample the model…", lambda: self.shell.go_to("data", "sample")),
        )
        self._stack.addWidget(holder(row(self.form, self.search)))
        self._stack.addWidget(holder(column(self.fit_form, self.fit, stretch=(0, 1))))
        self._stack.addWidget(holder(row(self.question, self.test)))
        self._stack.addWidget(no_data)
        top = row(self.tabs, None, self._offers)
        self.setLayout(column(top, self._stack, margin=theme.MARGIN, stretch=(0, 1)))
        self.remember(self.search.splitter, "learn/search")
        self.remember(self.fit.splitter, "learn/fit")
        self.search.lack(*_READY)

    def _follow_data(self) -> None:
        """Drop at once, even while hidden, whatever rests on data or a model that have gone."""
        self._handing_over.drop()
        if self.document.dataset is not self._data:
            self._data = self.document.dataset
            self._forget_result()
            self.search.lack(*_READY)
            self.test.start_afresh()
            names = list(self._data.by_name) if self._data is not None else []
            self.form.offer(names)
            # Records of the model's variables start with its kind of table, to learn it back.
            model = self.document.network
            is_own = model.by_name.keys() <= set(names)
            self.form.tables.show_value(model.fit_options.tables if is_own else "by_answer")

    def _forget_result(self) -> None:
        self._learned = self._request = None
        self.search.reasons.forget()

    def _keep_result(self) -> None:
        if self.search.result:
            self._learned = self.search.result.learned
            self._refresh()
        self._show_status()

    def _refresh(self) -> None:
        data, model, tab = self._data, self.document.network, self.tabs.currentIndex()
        self._stack.setCurrentIndex(_NO_DATA if data is None else tab)
        self.tabs.setVisible(data is not None)
        self.fit_form.setVisible(bool(model.variables))
        self._show_status()
        if data is None:
            self.fit.clear()
            self.test.clear()
            return
        shown = self.search.result
        if self._learned and (shown is None or shown.model is not model):
            self.search.request((self._learned, id(model)), partial(Outcome, self._learned, model))
        if model.variables:
            self.fit_form.follow(model, data.by_name)
            request = self.fit_form.request()
            # An update and a hidden variable's start depend on the tables too.
            rows = model.tables if request.update or self.fit_form.absent else ()
            inputs = model.variables, model.arcs, model.relations, data, request, rows
            self.fit.request(inputs, partial(fitted, model, data, request))
        else:
            self.fit.show_instead(self._no_model)
        if len(data.columns) < 2:
            self.test.lack("table-column", "A test needs two columns", "These data have one.")
        elif tab == _TEST:
            self.test.request(*self.question.question(data))

    def _show_status(self) -> None:
        request = self.form.request()
        for each in (self._run, self.form.run):
            each.setEnabled(bool(request.variables))
        on_offer = bool(self.search.result) and self.tabs.currentIndex() == _SEARCH
        is_current = on_offer and request == self._request
        is_adopted = bool(
            self._learned and self._learned.network.tables is self.document.network.tables
        )
        self._open_command.setEnabled(on_offer)
        for adoption in (self._adopt_command, self._adoption):
            adoption.setEnabled(on_offer and not is_adopted)
        self._adoption.setText("Adopted" if is_adopted else "Adopt")
        self._offers.setVisible(on_offer)
        self._outdated.setVisible(not is_current)
        restyle(self._adoption, "primary", is_current)
        restyle(self.form.run, "primary", not is_current)

    def _adopt(self) -> None:
        def adopt(network: Network) -> None:
            findings = self.document.findings
            self.document.edit(
                "Adopt the learned network", lambda _: network, findings=findings, drafts=()
            )
            self.shell.say("Adopted the learned network. Undo brings the old model back.")

        self._hand_over(self.document.network, adopt)

    def _open_as_new(self) -> None:
        name = f"Learned from {self.document.dataset_name or 'data'}"
        self._hand_over(
            replace(self.document.network, name=name, description="", notes=(), scenarios=()),
            self.shell.new_window,
        )

    def _hand_over(self, model: Network, take: Callable[[Network], object]) -> None:
        """Give `take` the learned network, with the captions and places of `model`."""
        if learned := self._learned:
            self._handing_over.start(lambda _: arranged(adopted(model, learned.network)), take)

    def _use_tables(self) -> None:
        if result := self.fit.result:
            tables, training = result.network.tables, result.network.training
            # Or the page would go on to add the same records again.
            self.fit_form.adding.setChecked(False)
            self.document.edit(
                "Fit tables",
                lambda network: replace(
                    without_relations(network), tables=tables, training=training
                ),
                drafts=(),
            )
            self.shell.say("The tables are now those of the data. Undo brings the old ones back.")
