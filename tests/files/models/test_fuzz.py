"""Damaged copies of our own samples: each is refused, or read as a sound network."""

import random
import re

import pytest

from tests.files.models.support import LAWNS, text_of
from workbench.engine.errors import WorkbenchError
from workbench.files.models import dsnet
from workbench.files.models.formats import FORMATS

ROUNDS = 400
STRANGE = [
    *'"\\;,|(){}[]<>=%*#&\n\x00é',
    "",
    "/*",
    "//",
    "nan",
    "-1",
    "1e999",
    "9" * 30,
    "null",
    "[]",
]


def reader(sample):
    return next(each for each in FORMATS if sample.endswith(each.suffixes)).code().loads


def mutated(text, rng):
    words = re.findall(r"[\w.]+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(words)), rng.randrange(len(words))
        span = rng.choice([0, 1, 1, 1, 2, 8])
        words[at : at + span] = rng.choice([[rng.choice(STRANGE)], words[other : other + span], []])
    return "".join(words)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sample", [*LAWNS, "version_1.dsnet"])
def test_a_mutated_file_is_refused_or_can_be_saved_again(sample):
    rng, text, loads = random.Random(sample), text_of(sample), reader(sample)
    refused = 0
    for _ in range(ROUNDS):
        try:
            network = loads(mutated(text, rng))
        except WorkbenchError:
            refused += 1
        else:
            assert dsnet.loads(dsnet.dumps(network)) == network
    assert ROUNDS / 2 < refused < ROUNDS


@pytest.mark.parametrize("sample", [*LAWNS, "version_1.dsnet"])
def test_a_file_that_is_cut_short_is_never_read_as_another_model(sample):
    text, loads = text_of(sample), reader(sample)
    for end in range(text.rindex(">" if "<" in text else "}") + 1):
        with pytest.raises(WorkbenchError):
            loads(text[:end])
