"""Numbers as people write them: with either decimal mark, thousands marks, signs and units."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from workbench.engine.arrays import Bools, Floats
from workbench.engine.errors import DataError
from workbench.engine.network.binning import Bins

_UNIT = r"^([-+]?)\s*[$€£¥]\s*|\s*[$€£¥%]$"
_SPACING = r"(\d)[\s'’](\d\d\d)"
_EXPONENT = r"([eE][-+]?\d+)?$"
_NUMBER_LIKE = r"^[^\pL\d]*\d[^\pL]*" + _EXPONENT
# Of the plain numbers, only such as 1.250 can also be read with a decimal comma.
_ONE_GROUP = r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}$"
_FORMS = {
    ".": r"^[-+]?(([1-9]\d{0,2}(,\d\d\d)+|[1-9]\d?(,\d\d)+,\d\d\d|\d+)(\.\d*)?|\.\d+)",
    ",": r"^[-+]?(([1-9]\d{0,2}(\.\d\d\d)+|\d+)(,\d+)?|,\d+)",
}


@dataclass(frozen=True, slots=True)
class Readings:
    """What some texts are worth with a decimal point and with a decimal comma, or NaN."""

    point: Floats
    comma: Floats

    @property
    def numeric(self) -> Bools:
        """Which texts are numbers in either reading."""
        return np.asarray(~(np.isnan(self.point) & np.isnan(self.comma)))

    @property
    def doubtful(self) -> Bools:
        """Which texts, such as `1,250`, are a different number in each reading."""
        return np.asarray((self.point < self.comma) | (self.point > self.comma))

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some text cannot do without."""
        point, comma = np.isnan(self.point), np.isnan(self.comma)
        needs = {".": comma & ~point, ",": point & ~comma}
        return {mark for mark, texts in needs.items() if texts.any()}

    def values(self, mark: str) -> Floats:
        """Return the numbers, using `mark` wherever there is doubt."""
        first, second = (self.point, self.comma) if mark == "." else (self.comma, self.point)
        return np.where(np.isnan(first), second, first)


def read_numbers(texts: pl.Series) -> Readings:
    """Return both readings of each text. A currency or percent sign is dropped."""
    point = np.array(texts.cast(pl.Float64, strict=False).to_numpy())
    comma = np.where(texts.str.contains(".", literal=True).to_numpy(), np.nan, point)
    grouped = np.flatnonzero(texts.str.contains(_ONE_GROUP))
    comma[grouped] = (point[grouped] * 1000).round()
    places = np.flatnonzero(np.isnan(point))
    places = places[texts.gather(places).str.contains(_NUMBER_LIKE).to_numpy()]
    if len(places):
        bare = texts.gather(places).str.normalize("NFKC").str.replace_all("[−–]", "-")
        bare = bare.str.replace(r"^\((.*)\)$", "-$1")
        bare = bare.str.replace(_UNIT, "$1").str.replace(r"^([\d.,]+)-$", "-$1")
        bare = bare.str.replace_all(_SPACING, "$1$2").str.replace_all(_SPACING, "$1$2")
        point[places], comma[places] = _read(bare, ".", ","), _read(bare, ",", ".")
    point[np.isinf(point)] = comma[np.isinf(comma)] = np.nan
    return Readings(point, comma)


def read_cuts(text: str) -> tuple[float, ...]:
    """Return the cut points in `30; 45`, `30 45`, `30, 45` or `0,5; 1,5`, in rising order."""
    parts = [part for part in re.split(r";|,?\s+", text.strip(" ,")) if part]
    readings = read_numbers(pl.Series(parts, dtype=pl.String))
    for part, numeric, doubtful in zip(parts, readings.numeric, readings.doubtful, strict=True):
        if not numeric:
            raise DataError("cut points", f"{part!r} is not a number")
        if "," in part and (doubtful or ";" not in text):
            what = f"the comma in {part!r} is unclear; write such as 1.5; 30; 1000"
            raise DataError("cut points", what)
    return Bins(tuple(np.unique(readings.values(".")).tolist())).cuts


def _read(texts: pl.Series, mark: str, thousands: str) -> Floats:
    plain = texts.str.replace_all(thousands, "", literal=True).str.replace(mark, ".", literal=True)
    values = plain.cast(pl.Float64, strict=False).to_numpy()
    return np.where(texts.str.contains(_FORMS[mark] + _EXPONENT).to_numpy(), values, np.nan)
