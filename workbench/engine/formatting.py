"""Numbers and lists as people read them, the same in the window, the terminal and reports."""

import math
from collections.abc import Sequence

from workbench.engine.below import Below

_MOST_NAMES = 7
_SIGNIFICANT = 3
# Closer to 0 or to 1 than these, a power of ten is shorter than the decimals.
_NEAR_0, _NEAR_1 = 9.995e-4, 9.995e-5
# A sum of masses that is this close to 1 differs from it only by rounding.
_ROUNDING = 1e-12
_JUST_UNDER_1 = 0.01


def format_share(value: float, digits: int = 4) -> str:
    """Show a mass, belief or probability to `digits` decimals, or more near 0 and 1.

    A small value, and what a value just under 1 lacks, keep three significant digits: `0.00123`,
    `1.56e-4`, `0.999844`, `1−1.56e-7`.
    """
    if isinstance(value, Below):
        return repr(value)
    short = 1 - value
    if 0 < abs(value) < _NEAR_0:
        return _scientific(value)
    if _ROUNDING < short < _NEAR_1:
        return f"1−{_scientific(short)}"
    whole, _, decimals = f"{value + 0.0:.{max(digits, decimals_needed(value))}f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(digits, '0')}" if decimals else whole


def decimals_needed(share: float) -> int:
    """Return how many decimals give three digits of a share, or of what it lacks of 1."""
    distance = 1 - share if _ROUNDING < 1 - share < _JUST_UNDER_1 else abs(share)
    return _SIGNIFICANT - 1 - math.floor(math.log10(distance)) if 1e-300 < distance < 1 else 0


def format_interval(low: float, high: float, digits: int = 4) -> str:
    """Show two shares, or one where they read the same."""
    if isinstance(high, Below):
        return format_share(high)
    ends = format_share(float(low), digits), format_share(high, digits)
    # A dash beside the minus of `1−1e-7` would read as a second subtraction.
    return (" to " if "−" in "".join(ends) else " – ").join(dict.fromkeys(ends))


def format_conflict(log_plausibility: float) -> str:
    """Show the conflict. Short of total conflict it never shows as 1, however close it is."""
    if not -math.inf < log_plausibility < math.log(_NEAR_1):
        return format_share(0.0 - math.expm1(log_plausibility))
    exponent, fraction = divmod(log_plausibility / math.log(10), 1)
    return f"1−{_scientific(10**fraction, int(exponent))}"


def _scientific(value: float, shift: int = 0) -> str:
    mantissa, exponent = f"{value:.{_SIGNIFICANT - 1}e}".split("e")
    return f"{mantissa}e{int(exponent) + shift}"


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


def shortened(text: str, most: int) -> str:
    """Return at most `most` letters of `text`, the last of them `…` if any were cut."""
    return text if len(text) <= most else f"{text[: most - 1]}…"
