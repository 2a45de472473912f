"""The order of answers that plainly lie on a scale."""

import re
from collections.abc import Sequence

# Commas separate the levels of a scale, and slashes the words for one level.
_SCALES = [
    {word: rank for rank, level in enumerate(text.split(",")) for word in level.strip().split("/")}
    for text in (
        "never, almost never/hardly ever/very rarely, rarely/seldom, once in a while/occasionally,"
        " sometimes, about half the time, often/frequently, usually/most of the time/very often,"
        " almost always, always",
        "never, yearly, monthly, weekly, daily",
        "none, very low/very small, low/small/mild/short, medium/med/moderate/middle/normal,"
        " high/large/big/severe/long, very high/very large/critical",
        "very poor/very bad/terrible, poor/bad, fair/average/neutral, good, very good, excellent",
        "hate, dislike, neutral, like, love",
    )
]
_DEGREES = {
    **dict.fromkeys(("not at all", "not"), 0.1),
    **dict.fromkeys(("not very", "not too", "not so"), 0.2),
    "slightly": 1,
    "a little": 1,
    "somewhat": 2,
    "fairly": 2.5,
    "moderately": 2.5,
    "": 3,
    "mostly": 3.5,
    "very": 4,
    "strongly": 4,
    "extremely": 5,
    "completely": 5,
}
_GRADED = re.compile(rf"(?:(?:yes|no), )?(?:({'|'.join(filter(None, _DEGREES))}) )?(\w+)")
_MIDDLE = re.compile(r"neutral|undecided|neither .*")
_AMOUNT = re.compile(
    r"(<|≤|under |below |less than |up to )?(>|≥|over |above |more than )?"
    r"\s*[$€£]?\s*(\d+(?:,\d{3})*(?:\.\d+)?)(k\b)?(.*)"
)
_RANGE_END = re.compile(r"\s*(-|–|to |\+|or |and )")
_ANSWERS = {"yes", "no", "true", "false"}.union(*_SCALES)


def is_answer(text: str) -> bool:
    """Whether a word is one that people answer with, and seldom call a column."""
    return text.casefold() in _ANSWERS


def propose_order(states: Sequence[str]) -> tuple[str, ...]:
    """Return the states that lie on a scale, from low to high, if nearly all do."""
    texts = {state: state.casefold().replace("_", " ") for state in states}
    scales = [_amounts(texts), _graded(texts)]
    for scale in _SCALES:
        levels = {state: text.partition(",")[0] for state, text in texts.items()}
        scales.append({state: scale[level] for state, level in levels.items() if level in scale})
    ranks = max(scales, key=len)
    # One answer in four may be off the scale, as "don't know" is.
    return tuple(sorted(ranks, key=ranks.__getitem__)) if 4 * len(ranks) >= 3 * len(states) else ()


def _graded(texts: dict[str, str]) -> dict[str, float]:
    """Rank degrees of one word and of its opposite, such as `strongly disagree` and `agree`."""
    parts = {state: found for state, text in texts.items() if (found := _GRADED.fullmatch(text))}
    signs = [
        {w: 1, f"dis{w}": -1, f"un{w}": -1, f"in{w}": -1} for w in (p[2] for p in parts.values())
    ]
    scales = (
        {s: _DEGREES[p[1] or ""] * sign[p[2]] for s, p in parts.items() if p[2] in sign}
        for sign in signs
    )
    ranks = max(scales, key=len, default={})
    middle = {state: 0.5 for state, text in texts.items() if _MIDDLE.fullmatch(text)}
    return ranks | middle if len(ranks) > 1 else {}


def _amounts(texts: dict[str, str]) -> dict[str, float]:
    """Rank ranges such as `under 18` and `$25,000 - $49,999` by where they start."""
    parts = {state: found for state, text in texts.items() if (found := _AMOUNT.match(text))}
    if not any(part[1] or _RANGE_END.match(part[5]) for part in parts.values()):
        return {}
    # Amounts in different units, as in `6 months` and `1 to 2 years`, do not compare.
    units = {unit for p in parts.values() for unit in re.findall(r"hour|day|week|month|year", p[5])}
    if len(units) > 1:
        return {}
    return {
        state: float(p[3].replace(",", "")) * (1000 if p[4] else 1)
        + 1e-6 * (bool(p[2]) - bool(p[1]))
        for state, p in parts.items()
    }
