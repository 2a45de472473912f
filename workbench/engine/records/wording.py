"""Records in words."""

from workbench.engine.formatting import counted
from workbench.engine.records.dataset import Dataset


def size_of(data: Dataset) -> str:
    """Return how many records and variables there are."""
    return f"{counted(data.total, 'record')} of {counted(len(data.columns), 'variable')}"
