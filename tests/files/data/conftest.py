import pytest

from workbench.files.data.choices import ColumnChoices, ImportChoices
from workbench.files.data.reading import read_data


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes, and return the path."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def one_column():
    """Read some cells as the column X, by the given choices for it."""

    def read(cells, model=None, **choices):
        chosen = ImportChoices(columns={"X": ColumnChoices(**choices)})
        return read_data({"X": cells}, choices=chosen, model=model)

    return read
