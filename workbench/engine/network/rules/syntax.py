"""The grammar of the rule language, and the spelling of names in it."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, TypeAlias

from workbench.engine import limits
from workbench.engine.errors import ModelError
from workbench.engine.formatting import shortened

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

Node: TypeAlias = "Tree[Token]"

_WORD = r"""[\d.]+[eE][-+]\d+|[^\s=!<>≠≤≥(){}\[\],+\-*\/"'`|&@]+"""
_KEYWORDS = {"if", "then", "else", "or", "and", "not", "in"}
_GRAMMAR = rf"""
?statement: any
    | "if"i any "then"i statement -> implies
    | "if"i any "then"i any "else"i statement -> choose
?any: all ("or"i all)*
?all: negation ("and"i negation)*
?negation: comparison | "not"i negation -> deny
?comparison: sum
    | sum COMPARE sum -> compare
    | sum "in"i sum -> within
    | sum "not"i "in"i sum -> without
?sum: product | sum (PLUS | MINUS) product -> arithmetic
?product: signed | product TIMES signed -> arithmetic
?signed: atom | MINUS signed -> negative
?atom: word | list | "(" statement ")" | COUNT list -> count | COUNT "(" statement ")" -> count
list: word ("|" word)+ | "{{" _items "}}" | "[" _items "]" | "(" statement "," _items ")"
_items: statement ("," statement)*
word: WORD | QUOTED

COUNT.2: /(at\s+least|at\s+most|exactly)\s+\d{{1,9}}\s+of\b/i
COMPARE: /==|!=|<>|<=|>=|[=<>≠≤≥]/
PLUS: "+"
MINUS: "-"
TIMES: /[*\/]/
WORD: /{_WORD}/
QUOTED: /"([^"]|"")*"|'([^']|'')*'|`([^`]|``)*`/
%ignore /\s+/
"""


class RuleError(ModelError):
    """A mistake in a rule. `column` counts from 1."""

    def __init__(self, text: str, position: int, what: str) -> None:
        super().__init__(f"rule {shortened(text, 80)!r}, column {position + 1}", what)
        self.column = position + 1


@cache
def _parser() -> Lark:
    from lark import Lark

    # The contextual lexer would read `order` as `or der`.
    return Lark(_GRAMMAR, start="statement", parser="lalr", lexer="basic", propagate_positions=True)


@lru_cache(maxsize=1024)
def parse(text: str) -> tuple[Node, ...]:
    """Return the nodes of a rule's tree, each after those below it."""
    from lark import Tree, UnexpectedCharacters, UnexpectedToken

    try:
        tree = _parser().parse(text)
    except UnexpectedCharacters as error:
        is_quote = error.char in "\"'`"
        what = "this quote is never closed" if is_quote else f"{error.char!r} cannot stand here"
        raise RuleError(text, error.pos_in_stream or 0, what) from None
    except UnexpectedToken as error:
        token = error.token
        if token.type == "$END":
            raise RuleError(text, len(text), "the rule ends too soon") from None
        hint = "; put a name with spaces in quotes" if token.type == "WORD" else ""
        raise RuleError(
            text, token.start_pos or 0, f"{str(token)!r} cannot stand here{hint}"
        ) from None
    nodes, waiting = [], [(tree, 1)]
    while waiting:
        node, depth = waiting.pop()
        limits.check_limit(depth, limits.RULE_DEPTH, "nested levels", where="rule")
        nodes.append(node)
        waiting += [(child, depth + 1) for child in node.children if isinstance(child, Tree)]
    return tuple(reversed(nodes))


def quote(name: str, mark: str = "") -> str:
    """Spell a name for a rule: bare where it can be, unless a quotation `mark` is asked for."""
    if not mark and re.fullmatch(_WORD, name) and name.lower() not in _KEYWORDS:
        return name
    mark = mark or '"'
    return mark + name.replace(mark, mark * 2) + mark


def unquote(spelling: str) -> str:
    """Return the name that `spelling` stands for."""
    mark = spelling[0]
    return spelling[1:-1].replace(mark * 2, mark) if mark in "\"'`" else spelling
