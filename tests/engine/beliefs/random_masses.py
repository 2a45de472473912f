"""Seeded mass functions, and the rules by their definitions."""

from collections import defaultdict
from itertools import product
from math import prod

from workbench.engine.beliefs.mass import MassFunction


def random_source(random, size, count, *, ignorance=False):
    frame = [f"s{at}" for at in range(size)]
    sets = [frozenset(random.sample(frame, random.randint(1, size))) for _ in range(count)]
    weights = {each: random.random() for each in sets + [frozenset(frame)] * ignorance}
    total = sum(weights.values())
    return MassFunction(frame, {each: weight / total for each, weight in weights.items()})


def by_definition(sources, shares):
    """Give each choice of focal sets' product to the sets, in the shares, that `shares` names."""
    masses = defaultdict(float)
    for choice in product(*(source.focal_sets().items() for source in sources)):
        sets, values = zip(*choice, strict=True)
        for states, share in shares(sets, values):
            masses[states] += prod(values) * share
    return dict(masses)


def meeting(sets, values):
    return [(frozenset.intersection(*sets), 1)]
