"""Masses as people type them, and as cells show them."""

import re
from decimal import Decimal

from workbench.engine.errors import ModelError
from workbench.engine.formatting import format_share, shortened

_NUMBER = r"(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
_PLAIN = re.compile(r"[0-9]{1,20}(?:[.,][0-9]{0,40})?")
# Counts are pasted to be normalised. 1,000 alone is a mass, shown to three places.
_THOUSANDS = re.compile(r"(?!1,000)[1-9][0-9]{0,2},[0-9]{3}")
_MASS = re.compile(rf"=?\+?\s*({_NUMBER})\s*(?:/\s*({_NUMBER}))?\s*(%?)")
_INTERVAL = re.compile(
    r"\[(.+?),\s(.+)\]|\[([^,]+),([^,]+)\]|\[?(.+?)(?:\.{2,3}|…|–|;|\sto\s|(?<![eE])-)(.+?)\]?"
)
_LONGEST_TEXT = 400
_LONGEST_SHOWN = 10


def read_mass(text: str, *, signed: bool = False) -> float:
    """Read `0.25`, `0,25`, `25%` or `1/4`. Blank text is 0."""
    text = text.strip()
    if not text:
        return 0.0
    if _THOUSANDS.fullmatch(text):
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise ModelError(repr(text), f"this could be {readings}; write it without the comma")
    if _PLAIN.fullmatch(text):
        return float(text.replace(",", "."))
    where = repr(shortened(text, 30))
    match = _MASS.fullmatch(re.sub("^[-−]", "", text)) if len(text) <= _LONGEST_TEXT else None
    if not match:
        raise ModelError(where, "this is not a number; type 0.25, 0,25, 25% or 1/4")
    above, below = (Decimal((part or "1").replace(",", ".")) for part in match.group(1, 2))
    if not below:
        raise ModelError(where, "this divides by zero")
    mass = float(above / below / (100 if match[3] else 1))
    negative = bool(mass) and text[0] in "-−"
    if negative and not signed:
        raise ModelError(where, "a mass cannot be negative")
    if mass > 1e100 or (above and not mass):
        raise ModelError(where, f"this is too {'large' if mass else 'small'} for a mass")
    return -mass if negative else mass


def read_interval(text: str) -> tuple[float, float] | None:
    """Read `0.01..0.03`, `1%-3%` or `[0.01, 0.03]`. Return None for any other form."""
    match = _INTERVAL.fullmatch(text.strip()) if len(text) <= _LONGEST_TEXT else None
    ends = [end for end in match.groups() if end] if match else []
    if not ends or not all(_MASS.fullmatch(end.strip()) for end in ends):
        return None
    lower, upper = ends
    # "1-3%" means 1% to 3%.
    if "%" in upper and "%" not in lower:
        lower += "%"
    return read_mass(lower), read_mass(upper)


def exact_text(mass: float) -> str:
    """Return the shortest text that reads back as exactly this mass."""
    return repr(float(mass) + 0.0).removesuffix(".0").replace("e-0", "e-")


def cell_text(mass: float) -> str:
    """Return a mass in full if it is short, as typed ones are, and otherwise rounded."""
    text = exact_text(mass)
    return text if len(text) <= _LONGEST_SHOWN else format_share(mass)
