"""Gates: tables that are kept as their few parameters, so that they can have any width."""

from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import accumulate
from operator import or_
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from workbench.engine.arrays import Floats, Ints
from workbench.engine.beliefs.mass import SUM_TOLERANCE
from workbench.engine.beliefs.sets import SetLike, set_order
from workbench.engine.errors import ModelError
from workbench.engine.network.variable import Scope, Variable

GateKind: TypeAlias = Literal["or", "and", "k_of_n", "not", "nand", "xor", "noisy_or", "noisy_max"]
# The least and the greatest value of a chance.
Interval: TypeAlias = tuple[float, float]
# The chance of each of a gate's outputs. What they leave of 1 is unknown.
Effect: TypeAlias = tuple[float, ...]

TITLES: dict[GateKind, str] = {
    "or": "OR",
    "and": "AND",
    "k_of_n": "k-of-n",
    "not": "NOT",
    "nand": "NAND",
    "xor": "XOR",
    "noisy_or": "Noisy-OR",
    "noisy_max": "Noisy-MAX",
}
_ACTIVE_WORDS = ("failed", "fail", "faulty", "broken", "yes", "true", "t", "present", "on", "1")
_QUIET_WORDS = ("working", "works", "ok", "good", "normal", "up", "no", "none", "false", "absent")


def usual_active_state(variable: Variable) -> str:
    """Return the state called something like `failed`, `yes` or `1`.

    Without one, return the first that is not called something like `working` or `no`.
    """
    return _usual_among(variable.states)


@lru_cache(maxsize=256)
def _usual_among(states: tuple[str, ...]) -> str:
    by_word = {state.casefold(): state for state in states}
    active = [by_word[word] for word in _ACTIVE_WORDS if word in by_word]
    others = [state for state in states if state.casefold() not in _QUIET_WORDS]
    return (active or others or states)[0]


def two_outputs(variable: Variable, active: SetLike) -> tuple[int, int]:
    """Return the masks of a gate's active states, and of its others."""
    if (on := variable.mask(active)) in (0, variable.whole):
        what = "it needs a state that is active and one that is not"
        raise ModelError(f"gate {variable.name}", what)
    return on, variable.whole & ~on


def check_interval(interval: Interval, where: str) -> None:
    """Refuse bounds that are no chances, or are the wrong way round."""
    lower, upper = interval
    if not (0 <= lower <= 1 and 0 <= upper <= 1):
        raise ModelError(where, "it must lie between 0 and 1")
    if lower > upper:
        raise ModelError(where, f"its lower end, {lower:g}, is above its upper end, {upper:g}")


class Input(NamedTuple):
    """What a gate knows of one parent.

    A noisy-MAX has `effects`, one for each of the parent's states. The other gates have the
    mask of its `active` states, and a noisy-OR also its `strength`.
    """

    active: int = 0
    strength: Interval = (1.0, 1.0)
    effects: tuple[Effect, ...] = ()


@dataclass(frozen=True, slots=True)
class Gate:
    """How a variable follows from its parents, with one of `inputs` for each.

    `outputs` are sets of the variable's states, the gravest first: active then inactive, but
    for a noisy-MAX. A noisy gate gives the gravest output that any parent or the `leak` causes,
    each independently. `leak` is an interval for a noisy-OR, and an effect for a noisy-MAX.
    With the chance `ignorance`, the gate as a whole says nothing.
    """

    kind: GateKind
    outputs: tuple[int, ...]
    inputs: tuple[Input, ...]
    k: int = 0
    leak: tuple[float, ...] = ()
    ignorance: float = 0.0

    @property
    def title(self) -> str:
        """Its name on a card, such as `OR` or `2 of 3`."""
        if self.kind == "k_of_n":
            return f"{self.k} of {len(self.inputs)}"
        return "NOR" if self.kind == "not" and len(self.inputs) > 1 else TITLES[self.kind]

    @property
    def is_noisy(self) -> bool:
        """Whether its parents act by chance."""
        return self.kind in ("noisy_or", "noisy_max")

    @property
    def threshold(self) -> int:
        """How many active parents switch a gate that counts them."""
        return {"k_of_n": self.k, "and": len(self.inputs), "nand": len(self.inputs)}.get(
            self.kind, 1
        )

    def output_at(self, counts: Ints) -> Ints:
        """Return the place in `outputs` for each number of active parents."""
        switched = counts % 2 == 1 if self.kind == "xor" else counts >= self.threshold
        return np.asarray(switched == (self.kind in ("not", "nand")), np.int64)

    def causes(self, parents: Scope) -> list[Floats]:
        """Return a noisy gate's effects: the leak's one row, then each parent's row per state.

        There is a column for each output, and a last one for what is unknown.
        """
        if self.kind == "noisy_max":
            return [_with_rest(each) for each in ((self.leak,), *(i.effects for i in self.inputs))]
        causes = [np.array([_split(*self.leak)])]
        for parent, each in zip(parents, self.inputs, strict=True):
            on, off = _split(*each.strength), (0.0, 1.0, 0.0)
            causes.append(np.array([on if each.active & s else off for s in parent.singletons]))
        return causes

    def sets(self, variable: Variable, parents: Scope) -> tuple[int, ...]:
        """Return the sets on which its rows can have mass."""
        sets = set(self.outputs)
        if self.is_noisy and any(each[:, -1].any() for each in self.causes(parents)):
            sets.update(self._graver())
        return tuple(sorted(sets | {variable.whole} if self.ignorance else sets, key=set_order))

    def masses(self, variable: Variable, parents: Scope, sets: tuple[int, ...]) -> Floats:
        """Return its masses on `sets`, with a row for each combination of the parents' states."""
        if self.is_noisy:
            masks, columns = [*self.outputs, *self._graver()], _gravest(self.causes(parents))
        else:
            counts = reduce(np.add.outer, map(active_flags, parents, self.inputs)).ravel()
            masks, columns = list(self.outputs), np.eye(2)[self.output_at(counts)]
        masses = np.zeros((len(columns), len(sets)))
        for mask, column in zip(masks, columns.T, strict=True):
            if mask in sets:
                masses[:, sets.index(mask)] += column * (1 - self.ignorance)
        if self.ignorance:
            masses[:, sets.index(variable.whole)] += self.ignorance
        return masses

    def check(self, variable: Variable, parents: Scope) -> None:
        """Refuse parameters that do not suit these variables."""
        where, count = f"gate {variable.name}", len(parents)
        if not parents:
            raise ModelError(where, "it needs at least one parent")
        if len({each.name for each in (*parents, variable)}) <= count:
            raise ModelError(where, "a variable is listed twice among it and its parents")
        if len(self.inputs) != count:
            raise ModelError(where, f"it needs one input for each of its {count} parents")
        if not self.outputs or not all(0 < mask <= variable.whole for mask in self.outputs):
            raise ModelError(where, f"each of its outputs needs some states of {variable.name}")
        if self.kind != "noisy_max" and len(self.outputs) != 2:
            raise ModelError(where, "it needs two outputs: when it is active, and when not")
        if self.kind == "k_of_n" and not 1 <= self.k <= count:
            what = f"k must lie between 1 and {count}, its number of parents, not {self.k}"
            raise ModelError(where, what)
        check_interval((self.ignorance, self.ignorance), f"ignorance of {where}")
        self._check_chances(variable, parents)

    def _check_chances(self, variable: Variable, parents: Scope) -> None:
        where = f"gate {variable.name}"
        if self.kind == "noisy_or":
            check_interval((self.leak[0], self.leak[1]), f"leak of {variable.name}")
            for parent, each in zip(parents, self.inputs, strict=True):
                check_interval(each.strength, f"strength of {parent.name}")
        if self.kind == "noisy_max":
            self._check_effect(self.leak, f"leak of {variable.name}")
            for parent, each in zip(parents, self.inputs, strict=True):
                if len(each.effects) != parent.size:
                    raise ModelError(where, f"it needs an effect for each state of {parent.name}")
                for state, effect in zip(parent.states, each.effects, strict=True):
                    self._check_effect(effect, f"{where}, effect of {parent.name}={state}")

    def _check_effect(self, effect: Effect, where: str) -> None:
        if len(effect) != len(self.outputs) or not all(chance >= 0 for chance in effect):
            raise ModelError(where, f"it needs {len(self.outputs)} chances, none negative")
        if sum(effect) > 1 + SUM_TOLERANCE:
            raise ModelError(where, f"its chances sum to {sum(effect):.10g}, which is over 1")

    def _graver(self) -> list[int]:
        """Return, for each output, its union with those that are graver."""
        return list(accumulate(self.outputs, or_))


def active_flags(parent: Variable, own: Input) -> Ints:
    """Return 1 for each active state of a parent, and 0 for the others."""
    return np.array([bool(own.active & state) for state in parent.singletons], np.int64)


def _split(lower: float, upper: float) -> tuple[float, float, float]:
    return lower, round(1 - upper, 15), float(f"{upper - lower:.15g}")


def _with_rest(effects: tuple[Effect, ...]) -> Floats:
    chances = np.array(effects, np.float64)
    rest = 1 - chances.sum(axis=1)
    return np.column_stack([chances, np.where(rest > 1e-14, rest.round(15), 0)])


def _gravest(causes: list[Floats]) -> Floats:
    """Return the chance of each gravest known effect: with no unknown effect, then with some.

    Nothing is subtracted, so that tiny chances keep their digits.
    """
    levels = causes[0].shape[1] - 1
    joint = np.zeros((1, 2, levels))
    joint[0, 0, -1] = 1
    for cause in causes:
        known, before = cause[np.newaxis, :, np.newaxis, :-1], joint[:, np.newaxis]
        milder = np.zeros_like(before)
        milder[..., :-1] = before[..., :0:-1].cumsum(axis=-1)[..., ::-1]
        after = before * known[..., ::-1].cumsum(axis=-1)[..., ::-1] + milder * known
        after[:, :, 1] += before.sum(axis=2) * cause[:, -1:]
        joint = after.reshape(-1, 2, levels)
    return joint.reshape(-1, 2 * levels)
