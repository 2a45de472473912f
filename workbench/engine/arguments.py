"""Checking what a caller passed against a function's type hints."""

import reprlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache, partial, reduce, wraps
from inspect import Parameter, signature
from numbers import Integral, Real
from operator import call
from os import PathLike
from types import NoneType, UnionType
from typing import (
    Any,
    Literal,
    NamedTuple,
    ParamSpec,
    TypeVar,
    Union,
    Unpack,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

from workbench.engine.beliefs.state_names import is_value, name_of
from workbench.engine.errors import ModelError, WorkbenchError, suggestion

P = ParamSpec("P")
R = TypeVar("R")


class _Kind(NamedTuple):
    """What a hint allows, and how a message says so."""

    fits: Callable[[Any], bool]
    words: str


def _instance_of(classes: Any, words: str) -> _Kind:
    return _Kind(lambda value: isinstance(value, classes), words)


_LISTS = (Iterable, Collection, Sequence, list, tuple, set, frozenset)
_COLLECTIONS = (Iterable, Collection, Sequence, Mapping)
_ANYTHING = _Kind(lambda _: True, "anything")
_PLAIN = {
    Any: _ANYTHING,
    NoneType: _instance_of(NoneType, "None"),
    bool: _instance_of((np.bool_, Integral), "True or False"),
    int: _Kind(lambda v: type(v) is not bool and isinstance(v, (int, Integral)), "a whole number"),
    float: _instance_of((float, Real), "a number"),
    str: _instance_of(str, "a text"),
    PathLike: _instance_of(PathLike, "a path"),
    Callable: _Kind(callable, "a function"),
    np.number: _instance_of(np.number, "a number"),
    np.bool_: _instance_of(np.bool_, "True or False"),
}


@cache
def _kind(hint: Any) -> _Kind:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin in _PLAIN:
        return _PLAIN[origin]
    if origin is Literal:
        words = f"one of {', '.join(map(repr, parts))}"
        return _Kind(lambda value: isinstance(value, str | Integral) and value in parts, words)
    if origin in (Union, UnionType):
        kinds = [_kind(part) for part in parts]
        words = " or ".join(dict.fromkeys(kind.words for kind in kinds))
        return _Kind(reduce(_either, [kind.fits for kind in kinds]), words)
    if origin in (Mapping, dict):
        return _mapping(*map(_kind, parts or (Any, Any)))
    if origin is tuple and parts and parts[-1] is not ...:
        tests, names = zip(*map(_kind, parts), strict=True)
        return _Kind(partial(_fit_in_turn, tests), f"({', '.join(names)})")
    if origin in _LISTS:
        return _listing(_kind(parts[0] if parts else Any), origin is Iterable)
    if isinstance(origin, type) and not getattr(origin, "_is_protocol", False):
        return _instance_of(origin, f"a {origin.__name__}")
    return _ANYTHING


def _either(one: Callable[[Any], bool], other: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: one(value) or other(value)


def _mapping(keys: _Kind, values: _Kind) -> _Kind:
    def fits(given: Any) -> bool:
        return isinstance(given, Mapping) and all(
            keys.fits(key) and values.fits(value) for key, value in given.items()
        )

    return _Kind(fits, f"a mapping from {keys.words} to {values.words}")


def _listing(items: _Kind, is_read_once: bool) -> _Kind:
    def fits(given: Any) -> bool:
        if isinstance(given, (tuple, Collection)):
            is_table = hasattr(given, "columns") or getattr(given, "ndim", 1) == 0
            return not is_table and all(map(items.fits, given))
        # To look inside a generator would use it up.
        return is_read_once and isinstance(given, Iterable)

    return _Kind(fits, f"a list (each {items.words})")


def _fit_in_turn(tests: Sequence[Callable[[Any], bool]], given: Any) -> bool:
    is_row = isinstance(given, (tuple, Collection)) and not isinstance(given, str)
    return is_row and len(given) == len(tests) and all(map(call, tests, given))


class Parameters:
    """A function's parameters by name, with those that its `**` parameter stands for."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._name, self._signature = function.__name__, signature(function)
        listed = self._signature.parameters.values()
        hints = get_type_hints(function)
        self.hints = {p.name: hints.get(p.name, Any) for p in listed if p.kind != p.VAR_KEYWORD}
        self._in_order = [p.name for p in listed if p.kind == p.POSITIONAL_OR_KEYWORD]
        self._needed = {p.name for p in listed if p.default is Parameter.empty} & set(self.hints)
        rest = [hints.get(p.name, Any) for p in listed if p.kind == p.VAR_KEYWORD]
        self._takes_any = bool(rest) and get_origin(rest[0]) is not Unpack
        if rest and not self._takes_any:
            self.hints |= get_type_hints(get_args(rest[0])[0])

    def named(self, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
        """Return a call's arguments by name, or refuse a call that does not fit."""
        given = dict(zip(self._in_order, arguments, strict=False), **keywords)
        if len(given) < len(arguments) + len(keywords) or not self._needed <= given.keys():
            try:
                self._signature.bind(*arguments, **keywords)
            except TypeError as error:
                order = ", ".join(self._in_order)
                what = f"{error}; it takes {order} in that order, and any others by name"
                raise WorkbenchError(self._name, what) from None
        for name in () if self._takes_any else keywords.keys() - self.hints.keys():
            hint = suggestion(name, self.hints) or f"; it has {', '.join(self.hints)}"
            raise WorkbenchError(self._name, f"there is no parameter {name!r}{hint}")
        return given

    def call(self, given: Mapping[str, Any], ready: Collection[str] = ()) -> Any:
        """Call the function, and refuse any argument of the wrong kind but the `ready` ones.

        Lists and mappings are looked into only if the call fails, as that takes time, and
        the function's own messages say more.
        """
        taken = dict(given)
        for name in filter(lambda name: name not in ready, given):
            hint = self.hints.get(name, Any)
            taken[name] = _adapted(given[name], hint)
            if not _takes(hint, _COLLECTIONS):
                self.check(name, taken[name])
        try:
            return self._function(**taken)
        except WorkbenchError:
            raise
        except Exception:
            for name in filter(lambda name: name not in ready, given):
                self.check(name, taken[name])
            raise

    def check(self, name: str, value: Any) -> None:
        """Refuse a value that the parameter's hint does not allow."""
        hint, where = self.hints.get(name, Any), f"{self._name}, {name}"
        kind = _kind(hint)
        if not kind.fits(value):
            choices = get_args(hint) if get_origin(hint) is Literal else ()
            near = suggestion(value, map(str, choices)) if isinstance(value, str) else ""
            what = f"it must be {kind.words}, not {described(value)}{near}"
            raise ModelError(where, what) from None
        if name == "seed" and value is not None and value < 0:
            raise ModelError(where, "it cannot be negative")


def alternatives(hint: Any) -> tuple[Any, ...]:
    """Return the members of a union, or else the hint alone."""
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


@cache
def _takes(hint: Any, origins: tuple[Any, ...]) -> bool:
    return any((get_origin(each) or each) in origins for each in alternatives(hint))


def _adapted(value: Any, hint: Any) -> Any:
    """Take 1e4 for 10000, a number for its name, an array for its list, and a name for [name]."""
    if _takes(hint, _LISTS):
        if isinstance(value, str) and value and not _takes(hint, (str,)):
            return [value]
        return list(value) if hasattr(value, "dtype") and np.ndim(value) else value
    if hint in (int, int | None) and isinstance(value, float) and value.is_integer():
        return int(value)
    if hint in (str, str | None) and is_value(value):
        return name_of(value)
    return dict(value.items()) if hasattr(value, "dtype") and hasattr(value, "items") else value


def check_fields(made: object, *names: str) -> None:
    """Refuse a dataclass whose fields of these names, or else all, do not fit their hints.

    A list that was given for a tuple becomes one.
    """
    owner: type = type(made)
    kinds = _field_kinds(owner)
    for name in names or kinds:
        value, (kind, is_tuple) = getattr(made, name), kinds[name]
        if is_tuple and type(value) is not tuple and isinstance(value, Iterator):
            value = tuple(value)
        if not kind.fits(value):
            what = f"it must be {kind.words}, not {described(value)}"
            raise ModelError(f"{owner.__name__}, {name}", what)
        if is_tuple:
            object.__setattr__(made, name, tuple(value))


@cache
def _field_kinds(owner: type) -> dict[str, tuple[_Kind, bool]]:
    """Return the kind of each field that a caller gives, and whether it is a tuple."""
    hints = get_type_hints(owner)
    given = (each.name for each in fields(owner) if each.init)
    return {name: (_kind(hints[name]), get_origin(hints[name]) is tuple) for name in given}


def described(value: object) -> str:
    """Return a plain value in short, and the kind of any other."""
    is_plain = isinstance(value, str | Real | list | tuple | dict | set | PathLike | None)
    return reprlib.repr(value) if is_plain else f"a {type(value).__name__}"


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Make a method refuse arguments that its hints do not allow."""
    parameters = cache(partial(Parameters, function))

    @wraps(function)
    def checking(*arguments: P.args, **keywords: P.kwargs) -> R:
        result: R = parameters().call(parameters().named(arguments, keywords))
        return result

    return checking


def checked_on_failure(function: Callable[P, R]) -> Callable[P, R]:
    """Do as `checked` does, but only once the call has failed, for a method that must be quick."""

    @wraps(function)
    def checking(*arguments: P.args, **keywords: P.kwargs) -> R:
        try:
            return function(*arguments, **keywords)
        except (AttributeError, TypeError):
            parameters = Parameters(function)
            for name, value in parameters.named(arguments, keywords).items():
                parameters.check(name, value)
            raise

    return checking
