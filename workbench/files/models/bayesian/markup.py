"""XML for XMLBIF and XDSL. Nothing outside the file is ever loaded, and no entity is expanded."""

import re
from functools import cache
from html import escape
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers import expat

from workbench.engine.errors import ModelError

# What XML holds as it is, in an attribute too.
_CHARACTER = r"[^\x00-\x1f\ufffe\uffff]"
NAME = rf"(?!\s){_CHARACTER}+(?<!\s)"


class Markup:
    """A parsed file, with its tags in lower case."""

    def __init__(self, text: str) -> None:
        # The text is already decoded, and XMLBIF 0.2 spells its declaration in capitals.
        declaration = re.match(r"(?i)\s*<\?xml\s[^>]*>", text)
        if declaration:
            text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
        if "<!ENTITY" in text:
            line = text.count("\n", 0, text.index("<!ENTITY")) + 1
            raise ModelError(f"line {line}", "entity declarations are not supported")
        self._text = text
        try:
            self.root = fromstring(text)
        except ParseError as error:
            line, column = error.position
            what = f"this is not valid XML: {expat.ErrorString(error.code)}"
            raise ModelError(f"line {line}, column {column + 1}", what) from None
        plain = cache(lambda tag: tag.rpartition("}")[2].lower())
        for element in self.root.iter():
            element.tag = plain(element.tag)

    def line_of(self, element: Element) -> int:
        """Find an element's line. It parses the file again, so keep it for errors."""
        lines = []
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda *_: lines.append(parser.CurrentLineNumber)
        parser.Parse(self._text, True)
        return lines[list(self.root.iter()).index(element)]


def attribute(element: Element, name: str) -> str:
    """Return an attribute, in whichever case it is spelt, or nothing."""
    return element.get(name) or element.get(name.upper(), "")


def text_of(element: Element, tag: str) -> str:
    """Return the text of the one child with this tag, or nothing."""
    found = element.findall(tag)
    if len(found) > 1:
        raise ModelError(f"<{element.tag}>", f"it has {len(found)} of <{tag}>, and needs one")
    return (found[0].text or "").strip() if found else ""


def texts_of(element: Element, tag: str) -> list[str]:
    """Return the text of each child with this tag."""
    return [(child.text or "").strip() for child in element.findall(tag)]


def escaped(text: str) -> str:
    """Return text as it stands in an element or in an attribute's double quotes."""
    if text.isidentifier():
        return text
    text = escape(text)
    return text if text.isprintable() else re.sub(rf"(?![\t\n]|{_CHARACTER}).", " ", text)
