"""Opening the session that was saved with a model."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from workbench.engine.beliefs.source_table import SourceSheet
from workbench.engine.errors import ModelError, WorkbenchError
from workbench.engine.network.findings import Finding, applies
from workbench.engine.network.variable import Variable
from workbench.engine.progress import Progress, silent
from workbench.engine.records.dataset import Dataset
from workbench.files.data.choices import choices_from
from workbench.files.disk import changed_at
from workbench.files.models.model_file import ModelFile
from workbench.files.places import inside
from workbench.files.session import schema
from workbench.files.session.links import digest_of, follow
from workbench.files.session.values import LabInputs, Origin, RecordsFile, Session


def session_in(
    file: ModelFile, path: Path, progress: Progress = silent
) -> tuple[Session, list[str]]:
    """Return the session in the model's file at `path`, and what its user should know of it.

    A linked file that is missing, changed or unreadable is a note, so the rest still opens.
    """
    folder, notes = path.resolve().parent, list(file.notes)
    with inside(f"{path}, session"):
        keys = schema.checked(file.session)
        lab = {name: _page(page, folder, notes) for name, page in keys.get("lab", {}).items()}
        session = Session(
            file.network,
            lab=lab,
            workspace=keys.get("workspace", "network"),
            choices=keys.get("choices", {}),
        )
        if "records" in keys:
            session = _with_records(session, keys["records"], folder, notes, progress)
    variables = file.network.by_name or ({} if session.data is None else session.data.by_name)
    findings = tuple(each for each in file.findings if applies(each, variables))
    listed = [Finding(name, (state,)) for name, state in keys.get("interventions", {}).items()]
    settings = tuple(each for each in listed if applies(each, file.network.by_name))
    if lost := [str(e) for e in (*file.findings, *listed) if e not in (*findings, *settings)]:
        notes.append(f"These findings no longer apply, and are left out: {'; '.join(lost)}.")
    return replace(session, findings=findings, interventions=settings), notes


def _news(path: Path, keys: schema.LinkKeys) -> str:
    """Say what has become of a linked file, unless it is as it was."""
    if not path.is_file():
        return f"{path.name} is missing from {path.parent}."
    if keys.get("sha256") not in (None, digest_of(path)):
        return f"{path.name} has changed since this model was saved, so results may differ."
    return ""


def _with_records(
    session: Session, keys: schema.RecordsKeys, folder: Path, notes: list[str], progress: Progress
) -> Session:
    path, listed = follow(keys["file"], folder), keys.get("variables", {})
    variables = (
        session.network.variables
        if listed == "model"
        else tuple(Variable(name, tuple(states)) for name, states in listed.items())
    )
    choices = choices_from(keys.get("choices", {}), "records.choices")
    file = RecordsFile(path, choices, variables or None, changed_at(path))
    data, news = None, _news(path, keys)
    try:
        if path.is_file():
            data, file = _read(file, progress)
    except WorkbenchError as error:
        news = f"{news} {error}.".lstrip()
    if data is None:
        file = replace(file, digest=keys.get("sha256", ""))
        news += (
            " The model is open without its records. Put the file back and open the model again,"
            " or open the records from where they are now."
        )
    notes.extend(filter(None, [news]))
    origin = Origin(tuple(keys.get("notes", ())), file)
    return replace(session, data=data, data_name=keys.get("name", path.name), origin=origin)


def _read(file: RecordsFile, progress: Progress) -> tuple[Dataset, RecordsFile]:
    """Read the records. A declared column is left out only if the saved choices say so."""
    from workbench.files.data.reading import import_data

    read = import_data(file.path, file.choices, model=file.variables, progress=progress)
    choices = read.choices
    for each in read.reports if file.variables is None else ():
        is_guess = each.kind == "left_out" and not each.choices.kind
        if is_guess and read.table.column(each.name).declared:
            choices = choices.with_column(each.name, replace(each.choices, kind="states"))
    if choices is read.choices:
        return read.data, file
    return import_data(file.path, choices, progress=progress).data, replace(file, choices=choices)


def _page(keys: schema.PageKeys, folder: Path, notes: list[str]) -> LabInputs:
    links: Mapping[str, schema.LinkKeys] = keys.get("files", {})
    files = {role: follow(link["file"], folder) for role, link in links.items()}
    news = (_news(files[role], link) for role, link in links.items())
    notes.extend(f"In the Evidence Lab, {each}" for each in news if each)
    sheet = _sheet(keys["sheet"]) if "sheet" in keys else None
    return LabInputs(sheet, files, keys.get("settings", {}))


def _sheet(keys: schema.SheetKeys) -> SourceSheet:
    names, lines = keys["sources"], keys["rows"]
    rows = [None if each["set"] == "*" else tuple(each["set"]) for each in lines]
    if any(len(each["masses"]) != len(names) for each in lines):
        raise ModelError("lab", "each row needs a mass, or null, for each source")
    if len(set(rows)) < len(rows) or len(set(names)) < len(names):
        raise ModelError("lab", "a set or a source is listed twice")
    columns = {
        name: {
            row: mass
            for row, line in zip(rows, lines, strict=True)
            if (mass := line["masses"][at]) is not None
        }
        for at, name in enumerate(names)
    }
    return SourceSheet(tuple(row for row in rows if row is not None), columns)
