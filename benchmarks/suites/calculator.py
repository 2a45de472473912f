"""One frame: Dempster's rule and belief tables, beside pybelief, torchbelief and evtools-dst.

Sources are seeded random mass functions, built before the clock starts in each tool's own
form: for torchbelief, dense tensors in double precision. Each tool's answer is checked against
ours, and the fastest peer that agrees is the one shown. Times are the best of two to five, on
one thread. pybelief sits out frame 16, where it is far behind, and the 1,000 sources, on which
it fails.
"""

import random
from functools import reduce

import numpy as np
import pybelief
import torch
import torchbelief
from evtools.conversions import mtobel

import workbench as wb
from benchmarks.harness import against, best_time

TORCHBELIEF_STATES = 16

torch.set_num_threads(1)


def random_source(rng, size, count):
    masks = set()
    while len(masks) < count:
        masks.add(rng.randrange(1, 1 << size))
    weights = [rng.random() for _ in masks]
    total = sum(weights)
    return source_of(size, {mask: w / total for mask, w in zip(masks, weights, strict=True)})


def source_of(size, masses):
    frame = tuple(f"s{at}" for at in range(size))
    return wb.MassFunction.from_masks(frame, masses.items())


def dempster_peers(sources, with_pybelief):
    """Yield each peer's name, its work, and how to read the plausibilities of its result."""
    frame = sources[0].frame
    if with_pybelief:
        theirs = [pybelief.MassFunction(list(frame), dict(each.items())) for each in sources]
        yield (
            "pybelief",
            lambda: reduce(pybelief.MassFunction.combine_dempster, theirs),
            lambda result: [result.plausibility(1 << at) for at in range(4)],
        )
    if len(frame) <= TORCHBELIEF_STATES:
        space = torchbelief.Frame(len(frame))
        tensors = [torch.from_numpy(each.mass_table()) for each in sources]
        yield (
            "torchbelief",
            lambda: torchbelief.combine(tensors, space, rule="dempster")[0],
            lambda result: torchbelief.plausibility(result, space)[[1, 2, 4, 8]],
        )


def dempster_row(work, sources, calls, ratio=2, with_pybelief=True):
    expected = wb.combine(sources).contour()[:4]
    times = {
        name: best_time(run, 5 if calls > 1 else 2, calls)
        for name, run, read in dempster_peers(sources, with_pybelief)
        if np.allclose(read(run()), expected, atol=1e-9)
    }
    peer = min(times, key=times.get)
    return against(work, best_time(lambda: wb.combine(sources), 5, calls), peer, times[peer], ratio)


def belief_row(source, calls):
    size, masses = len(source.frame), source.mass_table()
    peers = {"evtools-dst": lambda: mtobel(masses)}
    if size <= TORCHBELIEF_STATES:
        space, tensor = torchbelief.Frame(size), torch.from_numpy(masses)
        peers["torchbelief"] = lambda: torchbelief.belief(tensor, space)
    expected = source.bel_table()
    times = {
        name: best_time(run, 5, calls)
        for name, run in peers.items()
        if np.allclose(run(), expected)
    }
    peer = min(times, key=times.get)
    ours = best_time(source.bel_table, 5, calls)
    return against(f"Bel of all subsets, frame {size}", ours, peer, times[peer], 2)


def rows():
    rng = random.Random(1)
    for size, count, calls in ((4, 8, 500), (10, 200, 20), (16, 1000, 5), (64, 1000, 1)):
        yield dempster_row(
            f"Dempster's rule, frame {size}, {count:,} focal sets each",
            [random_source(rng, size, count) for _ in range(2)],
            calls,
            ratio=1 if size == 4 else 2,
            with_pybelief=size != 16,
        )
    yield belief_row(random_source(rng, 16, 1000), 20)
    yield belief_row(random_source(rng, 20, 1000), 2)
    doubts = [rng.uniform(0.05, 0.95) for _ in range(1000)]
    supports = [source_of(10, {rng.randrange(1, 1023): 1 - each, 1023: each}) for each in doubts]
    yield dempster_row("1,000 simple support functions, frame 10", supports, 2, with_pybelief=False)
