"""Mistakes that users can fix, told in their own names."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from numbers import Integral
from typing import TypeVar

T = TypeVar("T")


class WorkbenchError(ValueError):
    """The root of every error that is meant for users. It says where and what.

    Parameters
    ----------
    where
        The place of the mistake, such as a file and line, or a table and row.
    what
        What is wrong there.

    Examples
    --------
    >>> import workbench as wb
    >>> try:
    ...     wb.Variable("Rain", ("yes", "yes"))
    ... except wb.WorkbenchError as error:
    ...     print(error.where)
    Rain
    """

    def __init__(self, where: str, what: str) -> None:
        super().__init__(where, what)
        self.where, self.what = where, what

    def __str__(self) -> str:
        return f"{self.where}: {self.what}"


class ModelError(WorkbenchError):
    """A mistake in a network, a mass function, a rule or a finding.

    Parameters
    ----------
    where, what
        As in `WorkbenchError`.

    Examples
    --------
    >>> import workbench as wb
    >>> try:
    ...     wb.infer(wb.Network([wb.Variable("Rain", ("yes", "no"))]), "Rian=yes")
    ... except wb.ModelError as error:
    ...     print(error.what)
    there is no variable 'Rian'; did you mean 'Rain'?
    """


class DataError(WorkbenchError):
    """A mistake in a table of records.

    Parameters
    ----------
    where, what
        As in `WorkbenchError`.

    Examples
    --------
    >>> import workbench as wb
    >>> try:
    ...     wb.read_data({"Rain": ["maybe"]}, model=[wb.Variable("Rain", ("yes", "no"))])
    ... except wb.DataError as error:
    ...     print("maybe" in error.what)
    True
    """


class LimitError(WorkbenchError):
    """The work is past a stated limit.

    Parameters
    ----------
    where, what
        As in `WorkbenchError`.

    Examples
    --------
    >>> import workbench as wb
    >>> try:
    ...     wb.MassFunction([f"s{n}" for n in range(40)], {"*": 1}).bel_table()
    ... except wb.LimitError:
    ...     print("too many subsets")
    too many subsets
    """


class TotalConflictError(WorkbenchError):
    """The evidence leaves nothing possible. `findings` names those at odds.

    Parameters
    ----------
    where, what
        As in `WorkbenchError`.
    findings
        The findings that cannot hold together, as text.

    Examples
    --------
    >>> import workbench as wb
    >>> try:
    ...     wb.infer(wb.Network([wb.Variable("Rain", ("yes", "no"))]), ["Rain=yes", "Rain=no"])
    ... except wb.TotalConflictError as error:
    ...     print(error.findings)
    ('Rain=yes', 'Rain=no')
    """

    def __init__(self, where: str, what: str, findings: Sequence[str] = ()) -> None:
        super().__init__(where, what)
        self.findings = tuple(findings)


class CancelledError(Exception):
    """Raised by a progress callback to stop the work that called it.

    Examples
    --------
    >>> import workbench as wb
    >>> def cancel(fraction, step):
    ...     raise wb.CancelledError
    >>> try:
    ...     wb.sample(wb.random_network(3, seed=1), 1_000_000, progress=cancel)
    ... except wb.CancelledError:
    ...     print("stopped")
    stopped
    """


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return the end of a message that offers the nearest spelling, or nothing."""
    by_folded = {each.casefold(): each for each in known}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1)
    return f"; did you mean {by_folded[nearest[0]]!r}?" if nearest else ""


def look_up(name: str, known: Mapping[str, T], *, where: str, kind: str = "variable") -> T:
    """Return the thing called `name`, or suggest the nearest spelling."""
    try:
        if name in known:
            return known[name]
    except TypeError:
        raise ModelError(where, f"give one {kind}'s name, not a {type(name).__name__}") from None
    raise ModelError(where, f"there is no {kind} {name!r}{suggestion(name, known)}")


def item_at(position: int, items: Sequence[T], *, where: str, kind: str) -> T:
    """Return the item at a position, which counts from 0 and never from the end."""
    if not (isinstance(position, (int, Integral)) and 0 <= position < len(items)):
        raise ModelError(where, f"it has no {kind} at position {position!r}")
    return items[position]
