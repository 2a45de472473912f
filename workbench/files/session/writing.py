"""Saving a session in its model's file."""

import os
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from workbench.engine.beliefs.sets import WHOLE_FRAME
from workbench.engine.progress import Progress, silent
from workbench.engine.records.dataset import Dataset
from workbench.files.data.choices import ColumnChoices, choices_beside, choices_keys, load_choices
from workbench.files.disk import changed_at, replacing
from workbench.files.models import dsnet, formats
from workbench.files.models.dsnet.writing import unless_empty
from workbench.files.session.links import digest_of, link_to
from workbench.files.session.values import LabInputs, Origin, RecordsFile, Session


def save_session(session: Session, path: Path, progress: Progress = silent) -> Origin:
    """Write a `.dsnet` file, and beside it any records that no file holds. Return their origin."""
    formats.check_scenarios(session.network)
    folder = path.resolve().parent
    with replacing(path) as draft:
        if session.data is not None and not is_current(session.origin.file):
            written = write_records(session.data, _free_path(folder, path.stem), progress)
            session = replace(session, origin=replace(session.origin, file=written))
        draft.write_text(dumps(session, folder), encoding="utf-8", newline="\n")
    return session.origin


def is_current(file: RecordsFile | None) -> bool:
    """Whether a file still holds the records that were read from it."""
    return file is not None and changed_at(file.path) == file.stamp != 0


def write_records(data: Dataset, path: Path, progress: Progress) -> RecordsFile:
    """Write records, and return how to read them back."""
    from workbench.files.data.writing import write_data

    write_data(data, path, progress=progress)
    return RecordsFile(path, load_choices(choices_beside(path)), None, changed_at(path))


def dumps(session: Session, folder: Path | None) -> str:
    """Return the text of a `.dsnet` file whose links start from `folder`."""
    keys = unless_empty(
        interventions={each.variable: each.states[0] for each in session.interventions},
        records=_records(session, folder),
        lab={name: _page(each, folder) for name, each in sorted(session.lab.items())},
        workspace=session.workspace != "network" and session.workspace,
        choices=unless_empty(**dict(sorted(session.choices.items()))),
    )
    return dsnet.dumps(session.network, session.findings, keys)


def _free_path(folder: Path, stem: str) -> Path:
    """Return a name that nothing has. Earlier records stay, as another model may link to them."""
    endings = chain([""], (f"-{number}" for number in count(2)))
    paths = (folder / f"{stem}.records{ending}.csv" for ending in endings)
    return next(p for p in paths if not os.path.lexists(p) | os.path.lexists(choices_beside(p)))


def _link(path: Path, folder: Path | None, digest: str = "") -> dict[str, object]:
    return unless_empty(file=link_to(path, folder), sha256=digest or digest_of(path))


def _records(session: Session, folder: Path | None) -> Mapping[str, object]:
    if (file := session.origin.file) is None:
        return {}
    choices = file.choices
    if session.data is not None and not file.variables and file.path.suffix.lower() == ".arff":
        # A session keeps every declared column that its choices do not leave out.
        for name in session.data.left_out:
            column = replace(choices.columns.get(name, ColumnChoices()), kind="left_out")
            choices = choices.with_column(name, column)
    states = {each.name: each.states for each in file.variables or ()}
    return _link(file.path, folder, file.digest) | unless_empty(
        name=session.data_name != file.path.name and session.data_name,
        notes=session.origin.notes,
        variables="model" if states and file.variables == session.network.variables else states,
        choices=choices_keys(choices),
    )


def _page(inputs: LabInputs, folder: Path | None) -> Mapping[str, object]:
    files = {role: _link(path, folder) for role, path in inputs.files.items()}
    sheet = inputs.sheet and {
        "sources": list(inputs.sheet.columns),
        "rows": [
            {
                "set": WHOLE_FRAME if row is None else row,
                "masses": [column.get(row) for column in inputs.sheet.columns.values()],
            }
            for row in (*inputs.sheet.rows, None)
        ],
    }
    return unless_empty(sheet=sheet, files=files, settings=inputs.settings)
