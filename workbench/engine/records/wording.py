"""Records in words."""

from workbench.engine.records.dataset import Dataset

_LISTED = 6


def size_of(data: Dataset) -> str:
    """Return how many records and variables there are."""
    return f"{counted(data.total, 'record')} of {counted(len(data.columns), 'variable')}"


def listed(names: list[str] | tuple[str, ...]) -> str:
    """Return some names, or the first few of many."""
    if len(names) <= _LISTED + 1:
        return ", ".join(names)
    return f"{', '.join(names[:_LISTED])} and {len(names) - _LISTED:,} more"


def counted(count: float, thing: str) -> str:
    """Return a number of things, such as `1 state` or `2,500 records`."""
    number = f"{count:,.0f}" if count == round(count) else f"{count:,.1f}"
    return f"{number} {thing}{'' if count == 1 else 's'}"
