"""The free-text properties in which BIF and XMLBIF keep positions, labels and comments."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote, unquote

from workbench.engine.network.network import Caption
from workbench.files.models.bayesian.words import point_in

_PROPERTY = re.compile(r'\s*+"?\s*+(\w++)\s*+=?(.*)', re.DOTALL)
# Neither format has escapes, so what would end a property early is written as %22 and so on.
_UNSAFE = re.compile(r'["\\;={}\x00-\x1f]|%(?=[0-7][0-9A-F])|/(?=[/*])')
_ESCAPE = re.compile("%(?:[01][0-9A-F]|2[25F]|3[BD]|5C|7[06BD])")


def read_caption(properties: Iterable[str]) -> Caption:
    """Return what some properties such as `position = (73, 165)` say of a node."""
    values = {}
    for text in properties:
        if found := _PROPERTY.match(text):
            value = found[2].strip().strip('"').strip()
            values[found[1].lower()] = _ESCAPE.sub(lambda escape: unquote(escape[0]), value)
    return Caption(
        point_in(values["position"]) if "position" in values else None,
        values.get("label", ""),
        values.get("description") or values.get("comment", ""),
    )


def caption_properties(caption: Caption, *, quotes: str = "") -> Iterator[str]:
    """Yield the properties from which `read_caption` gets a caption back."""
    if caption.position:
        yield f"position = ({caption.position[0]:.0f}, {caption.position[1]:.0f})"
    for key, value in (("label", caption.label), ("description", caption.description)):
        if value:
            safe = _UNSAFE.sub(lambda found: quote(found[0], safe=""), value)
            yield f"{key} = {quotes}{safe}{quotes}"
