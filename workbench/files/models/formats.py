"""Opening and saving a model, in the format that its file's extension names."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from workbench.engine.errors import ModelError, WorkbenchError
from workbench.engine.formatting import counted
from workbench.engine.network.chains import chains_of, with_chains
from workbench.engine.network.findings import AnyFinding, applies
from workbench.engine.network.network import Network
from workbench.engine.network.pignistic import first_ignorance, pignistic_network
from workbench.engine.progress import Progress, silent
from workbench.files.disk import FileError, PathLike, decode, read_bytes, write_text
from workbench.files.models.bayesian.export import Export
from workbench.files.models.mission import check_mission_time
from workbench.files.models.model_file import ModelFile
from workbench.files.places import inside

_MOST_GATE_ROWS = 4_096


class IgnoranceError(ModelError):
    """A Bayesian format cannot hold the network, except as its pignistic approximation.

    Parameters
    ----------
    where, what
        As in `WorkbenchError`.

    Examples
    --------
    >>> import workbench as wb
    >>> try:
    ...     wb.save(wb.random_network(3, ignorance=0.2, seed=1), "model.bif")
    ... except wb.IgnoranceError as error:
    ...     print(error.where)
    model.bif
    """


@dataclass(frozen=True, slots=True)
class Format:
    """A kind of model file. Its first suffix is the usual one."""

    name: str
    suffixes: tuple[str, ...]
    module: str
    readable: bool = True
    writable: bool = True

    @property
    def is_bayesian(self) -> bool:
        """Whether it holds only probabilities."""
        return self.module.startswith("bayesian.")

    def code(self) -> ModuleType:
        """Import the module that has its `loads` and `dumps`."""
        return import_module(f"{__package__}.{self.module}")


_DSNET = Format("Belief Workbench", (".dsnet",), "dsnet")
_OPEN_PSA = Format("Open-PSA", (".opsa", ".xml"), "open_psa", writable=False)
# XMLBIF has the same extension, so the first element tells them apart.
_OPEN_PSA_ROOT = re.compile(r"(?is)(?><!--.*?-->|<[?!]|[^<]+)*+<(\w+:)?(opsa-mef|open-psa)\b")
FORMATS = (
    _DSNET,
    Format("BIF", (".bif",), "bayesian.bif"),
    Format("XMLBIF", (".xmlbif", ".xml", ".bifxml"), "bayesian.xmlbif"),
    Format("Hugin NET", (".net",), "bayesian.net"),
    Format("GeNIe XDSL", (".xdsl",), "bayesian.xdsl"),
    Format("Netica DNE", (".dne", ".dnet"), "bayesian.dne", writable=False),
    _OPEN_PSA,
    Format("Graphviz DOT", (".dot", ".gv"), "dot", readable=False),
)
MODEL_SUFFIXES = tuple({s: None for each in FORMATS if each.readable for s in each.suffixes})


def is_model(path: Path) -> bool:
    """Whether a file is taken for a model rather than for data."""
    return path.suffix.lower() in MODEL_SUFFIXES


def load(
    path: PathLike,
    *,
    mission_time: float | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Network:
    """Open a `.dsnet`, BIF, XMLBIF, Hugin NET, GeNIe XDSL, Netica DNE or Open-PSA file.

    A network that has no name of its own in another tool's file takes the file's.

    Parameters
    ----------
    path
        The file.
    mission_time
        In hours, for a fault tree with failure rates. The network's description then says how its
        numbers were read.
    encoding
        The text's encoding, if it is not the usual one.
    progress
        Called with the fraction done and a few words.

    Raises
    ------
    WorkbenchError
        If the file cannot be read, holds a mistake, or needs a mission time. The message says
        where.

    Examples
    --------
    >>> import workbench as wb
    >>> notes = wb.save(wb.random_network(3, seed=1), "model.dsnet")
    >>> [variable.name for variable in wb.load("model.dsnet").variables]
    ['V1', 'V2', 'V3']
    """
    return load_whole(path, mission_time, encoding, progress).network


def saved_findings(path: PathLike) -> tuple[AnyFinding, ...]:
    """Return the findings that the window saved in a `.dsnet` file.

    `load` leaves them out, so pass them to `infer` to apply them. Those that were switched off stay
    off, and other tools' files have none.

    Parameters
    ----------
    path
        The file.

    Raises
    ------
    WorkbenchError
        As `load` does.

    Examples
    --------
    >>> import workbench as wb
    >>> notes = wb.save(wb.random_network(3, seed=1), "model.dsnet")
    >>> wb.saved_findings("model.dsnet")
    ()
    """
    return load_whole(path).findings


def load_whole(
    path: PathLike,
    mission_time: float | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> ModelFile:
    """Open a model, and return it with all else that its file holds."""
    check_mission_time(mission_time)
    kind = _format_of(path, [each for each in FORMATS if each.readable], "opened from")
    raw = read_bytes(path)
    text = decode(raw, where=str(path), encoding=encoding or _declared_encoding(raw))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise ModelError(str(path), "the file is empty")
    if ".xml" in kind.suffixes and _OPEN_PSA_ROOT.match(text):
        kind = _OPEN_PSA
    with inside(str(path)):
        if kind is _OPEN_PSA:
            file: ModelFile = kind.code().loads(text, progress, mission_time)
        elif kind is _DSNET:
            file = kind.code().loads_whole(text, progress)
        else:
            file = kind.code().loads(text, progress)
        check_scenarios(file.network)
    if kind is not _DSNET and not file.network.name:
        file = replace(file, network=replace(file.network, name=Path(path).stem))
    return file


def save(network: Network, path: PathLike, *, pignistic: bool = False) -> tuple[str, ...]:
    """Write a `.dsnet`, BIF, XMLBIF, NET, XDSL or DOT file, and return notes on what changed.

    Only `.dsnet` holds everything. A `.dsnet` file of the same variables keeps the findings and the
    session that the window saved in it.

    Parameters
    ----------
    network
        The model.
    path
        Its ending chooses the format.
    pignistic
        Where the format holds only probabilities, write the pignistic approximation.

    Raises
    ------
    IgnoranceError
        If a Bayesian format cannot hold the ignorance or relations, and `pignistic` is false.
    WorkbenchError
        If the ending is unknown, or the file cannot be written.

    Examples
    --------
    >>> import workbench as wb
    >>> wb.save(wb.random_network(3, seed=1), "model.dsnet")
    ()
    """
    kind = format_to_save(path)
    notes: list[str] = []
    ignorance = first_ignorance(network) if pignistic or kind.is_bayesian else ""
    if kind.is_bayesian or ignorance:
        network, notes = _without_wide_gates(network)
    if ignorance:
        if not pignistic:
            raise IgnoranceError(
                str(path),
                f"{kind.name} holds only probabilities, and {ignorance}; "
                "save as .dsnet, or ask for the pignistic approximation",
            )
        network = pignistic_network(network)
        notes.append("This is the pignistic approximation: its answers differ from the model's.")
    if not kind.is_bayesian:
        check_scenarios(network)
        kept = _saved_with(network, Path(path)) if kind is _DSNET else ()
        write_text(path, kind.code().dumps(network, *kept))
        return tuple(notes)
    if not network.variables:
        raise ModelError(str(path), f"{kind.name} needs at least one variable")
    export = Export(network, kind.code().SPELLING, Path(path).stem)
    write_text(path, kind.code().dumps(export))
    if network.scenarios:
        notes.append("The scenarios are left out; only .dsnet keeps them.")
    if network.groups:
        notes.append("The groups are left out; only .dsnet keeps them.")
    if network.notes and ".xdsl" not in kind.suffixes:
        notes.append(f"The notes are left out, since {kind.name} has no place for them.")
    return (*notes, *export.changes)


def _saved_with(network: Network, path: Path) -> tuple[object, ...]:
    """Return the findings and the session in the file that a new version of its model replaces."""
    with suppress(WorkbenchError):
        if path.is_file() and re.search(rb'\n "(findings|session)":', read_bytes(path)):
            old = load_whole(path)
            if old.network.by_name.keys() == network.by_name.keys():
                return [f for f in old.findings if applies(f, network.by_name)], old.session
    return ()


def _without_wide_gates(network: Network) -> tuple[Network, list[str]]:
    """Return a network whose every gate has few enough rows to list, and a note on any change."""
    wide = [t.variable.name for t in network.tables if t.gate and t.row_count > _MOST_GATE_ROWS]
    if not wide:
        return network, []
    chains = chains_of(network, _MOST_GATE_ROWS)
    note = (
        f"{counted(len(wide), 'wide gate')}, such as {wide[0]}, became chains of small tables, "
        "with added variables for their parts."
    )
    return with_chains(network, {name: chains[name] for name in wide}), [note]


def format_to_save(path: PathLike) -> Format:
    """Return the format that a path names, or refuse one that cannot be written."""
    return _format_of(path, [each for each in FORMATS if each.writable], "saved as")


def check_scenarios(network: Network) -> None:
    """Refuse a finding on a variable or a state that the network does not have."""
    for scenario in network.scenarios:
        with inside(f"scenario {scenario.name}"):
            for finding in scenario.findings:
                finding.relation(network.by_name)


def _declared_encoding(raw: bytes) -> str | None:
    """Return the encoding that an XML file names, unless it is one that `decode` reads anyway."""
    found = re.match(rb"""<\?xml[^>]*encoding=["'](?!(?i:utf|us-|iso-8859-1\b))([\w-]+)""", raw)
    return found[1].decode() if found else None


def _format_of(path: PathLike, choices: list[Format], verb: str) -> Format:
    suffix = Path(path).suffix.lower()
    for each in choices:
        if suffix in each.suffixes:
            return each
    if suffix == ".neta":
        raise FileError(str(path), ".neta is Netica's private format; have Netica save a .dne file")
    known = ", ".join(each.suffixes[0] for each in choices)
    named = f"a {suffix} file" if suffix else "a file with no extension"
    raise FileError(str(path), f"a model cannot be {verb} {named}; use one of {known}")
