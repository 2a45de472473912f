"""Numbers and lists as people read them, the same in the window, the terminal and reports."""

from collections.abc import Sequence

_MOST_NAMES = 7


def format_share(value: float, digits: int = 4) -> str:
    """Show a mass, belief or probability. A tiny one never shows as a plain 0."""
    if value and abs(value) < 10.0**-digits:
        mantissa, exponent = f"{value:.1e}".split("e")
        return f"{mantissa}e{int(exponent)}"
    return f"{value + 0.0:.{digits}f}"


def format_count(count: float) -> str:
    """Show a number of records, which uncertain findings make fractional."""
    return f"{count:,.0f}" if count >= 100 or count == round(count) else f"{count:.3g}"


def format_p_value(p_value: float) -> str:
    """Show a p-value without claiming digits that the test does not have."""
    return "< 0.0001" if p_value < 0.0001 else f"{p_value:.4f}"


def percent(share: float) -> str:
    """Return `5%` for 0.05."""
    return f"{share * 100:.6g}%"


def counted(count: float, thing: str) -> str:
    """Return `1 record` or `5,000 records`."""
    return f"{format_count(count)} {thing}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """Return `A, B and C`, cutting a long list short."""
    if len(names) > _MOST_NAMES:
        names = [*names[: _MOST_NAMES - 1], f"{len(names) - _MOST_NAMES + 1:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
