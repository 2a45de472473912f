"""Damaged copies of our own samples: each is refused, or read as a sound network."""

import json
import random
import re

import pytest

from tests.files.models.support import LAWNS, SAMPLES, text_of
from workbench.engine.errors import WorkbenchError
from workbench.files.models import dsnet, open_psa
from workbench.files.models.formats import FORMATS
from workbench.files.session.reading import session_in

ROUNDS = 400
VERSION_2 = sorted(path.name for path in SAMPLES.glob("version_2*.dsnet"))
FUZZED = [*LAWNS, "cases.xdsl", "pumps.opsa", "version_1.dsnet", *VERSION_2]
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
    """Return a function from a text to all that is read of it."""
    if sample.endswith(".opsa"):
        return lambda text: open_psa.loads(text, mission_time=100)
    if sample.endswith(".dsnet"):
        return dsnet.loads_whole
    return next(each for each in FORMATS if sample.endswith(each.suffixes)).code().loads


def mutated(text, rng):
    words = re.findall(r"[\w.]+|\s+|.", text)
    for _ in range(rng.randint(1, 3)):
        at, other = rng.randrange(len(words)), rng.randrange(len(words))
        span = rng.choice([0, 1, 1, 1, 2, 8])
        words[at : at + span] = rng.choice([[rng.choice(STRANGE)], words[other : other + span], []])
    return "".join(words)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sample", FUZZED)
def test_a_mutated_file_is_refused_or_can_be_saved_again(sample, tmp_path):
    rng, text, loads = random.Random(sample), text_of(sample), reader(sample)
    refused = 0
    for _ in range(ROUNDS):
        try:
            file = loads(mutated(text, rng))
            session_in(file, tmp_path / sample)
        except WorkbenchError:
            refused += 1
        else:
            assert dsnet.loads(dsnet.dumps(file.network)) == file.network
    assert ROUNDS / 2 < refused < ROUNDS


def places(value):
    """Yield each container in some JSON with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sample", VERSION_2)
def test_any_value_of_version_2_may_be_wrong(sample, tmp_path):
    # Damage to the text mostly breaks the JSON, and so seldom reaches what lies behind it.
    keys, outcomes = json.loads(text_of(sample)), set()
    for holder, key in list(places(keys)):
        right = holder[key]
        doubled = [right * 2, right[1:]] if isinstance(right, list) else []
        for holder[key] in (None, "", "*", "A", -1, 0, 2.5, 10**30, [], {}, [[]], *doubled):
            try:
                file = dsnet.loads_whole(json.dumps(keys))
                session_in(file, tmp_path / sample)
            except WorkbenchError:
                outcomes.add("refused")
            else:
                outcomes.add("read")
                assert dsnet.loads(dsnet.dumps(file.network)) == file.network
        holder[key] = right
    assert outcomes == {"refused", "read"}


@pytest.mark.filterwarnings("error")
def test_any_word_of_a_fault_tree_may_be_wrong():
    text, loads, outcomes = text_of("pumps.opsa"), reader("pumps.opsa"), set()
    for found in re.finditer(r'(?<==")[^"]*', text):
        for wrong in ("", "-1", "0", "2.5", "1e999", "1e308", "nan", "Top", "A", "rate"):
            try:
                network = loads(text[: found.start()] + wrong + text[found.end() :]).network
            except WorkbenchError:
                outcomes.add("refused")
            else:
                outcomes.add("read")
                assert dsnet.loads(dsnet.dumps(network)) == network
    assert outcomes == {"refused", "read"}


@pytest.mark.parametrize("sample", FUZZED)
def test_a_file_that_is_cut_short_is_never_read_as_another_model(sample):
    text, loads = text_of(sample), reader(sample)
    for end in range(text.rindex(">" if "<" in text else "}") + 1):
        with pytest.raises(WorkbenchError):
            loads(text[:end])
