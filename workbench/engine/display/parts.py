"""Pieces of HTML. All text is escaped, and colours follow the page's."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice

from workbench.engine.formatting import format_share

MOST_ROWS = 120
MODEL_COLOUR = "#3b7dd8"
DATA_COLOUR = "#d9822b"
_BAR_WIDTH = 110


class Html(str):
    """Text that is already markup."""


Cell = str | float


def text(words: str) -> Html:
    """Escape users' text. A `$` is set apart, or the notebook would read `$x$` as a formula."""
    return Html(escape(words).replace("$", "<span>$</span>").replace("\\", "<span>\\</span>"))


def bar(bel: float, pl: float, colour: str = MODEL_COLOUR) -> Html:
    """Draw belief solid, and the stretch from there to plausibility pale."""
    solid, pale = (f"{100 * min(max(share, 0), 1):.1f}%" for share in (bel, pl))
    fill = f"{colour} {solid},{colour}55 {solid} {pale},#8882 {pale}"
    size = f"width:{_BAR_WIDTH}px;height:10px;border-radius:2px"
    return Html(f'<div style="{size};background:linear-gradient(to right,{fill})"></div>')


def table(headers: Sequence[str], rows: Iterable[Sequence[Cell]], count: int) -> Html:
    """Return a table of the first rows, of which there are `count` in all."""
    shown = list(islice(rows, MOST_ROWS))
    sides = ["left" if isinstance(cell, str) else "right" for cell in (shown or [headers])[0]]

    def line(tag: str, cells: Sequence[Cell]) -> str:
        pairs = zip(sides, map(_cell, cells), strict=True)
        return "".join(f'<{tag} style="text-align:{side}">{cell}</{tag}>' for side, cell in pairs)

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in shown)
    more = f"{count - len(shown):,} more rows are not shown." if count > len(shown) else ""
    head = f"<thead><tr>{line('th', headers)}</tr></thead>"
    return Html(f"<table>{head}<tbody>{body}</tbody></table>{remark(more)}")


def remark(words: str) -> Html:
    """Return a quiet line of text, or nothing."""
    return Html(f'<p style="opacity:.7;margin:4px 0">{text(words)}</p>' if words else "")


def card(title: str, *parts: Html) -> str:
    """Return a whole display."""
    return f'<div><p style="margin:4px 0"><b>{text(title)}</b></p>{"".join(parts)}</div>'


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell if isinstance(cell, Html) else text(cell)
    return format_share(cell) if isinstance(cell, float) else f"{cell:,}"
