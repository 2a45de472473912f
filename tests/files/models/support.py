from pathlib import Path

import numpy as np

from workbench.engine.network.network import Caption, Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable, configuration_count
from workbench.files.models.formats import load

SAMPLES = Path(__file__).parent / "samples"
LAWNS = ["lawn.bif", "lawn.xml", "lawn_02.xml", "lawn.net", "lawn.xdsl", "lawn.dne"]
ODD_NAMES = [
    *('a"b', "it's", "c,d", "e|f", "*", "@x", "=1+1", "<b>x</b>", "$x$", "Żółć", "雨", "雪"),
    *("x y", "x_y", "table", "node", "5", "1.5", "<5", ">5", "a;b", "50%22", "a\\", "{z}", "(p)"),
    *("//c", " padded ", "two\nlines", "a&amp;b", "a probability variable"),
]


def text_of(sample):
    return (SAMPLES / sample).read_text(encoding="utf-8")


def load_text(folder, name, text):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return load(path)


def load_changed(folder, sample, old, new):
    text = text_of(sample)
    assert old in text
    return load_text(folder, sample, text.replace(old, new, 1))


def oddly_named():
    """A Bayesian network with every odd name as a variable, a state and a description."""
    rng = np.random.default_rng(0)
    variables = [
        Variable(name, tuple(ODD_NAMES) if at < 2 else ("a", "b", "c")[: 1 + at % 3])
        for at, name in enumerate(ODD_NAMES)
    ]
    tables = []
    for at, variable in enumerate(variables):
        # Children come before their parents, which some formats do not allow.
        parents = variables[at + 1 : at + 3]
        grid = rng.dirichlet([0.1] * variable.size, configuration_count(parents))
        tables.append(Table.by_state(variable, parents, variable.singletons, grid))
    captions = {
        name: Caption((-10.0 * at, 7.0), "", f"On {name}.") for at, name in enumerate(ODD_NAMES)
    }
    return Network(
        variables, tables, name="Odd & <odd>", description=" ".join(ODD_NAMES), captions=captions
    )
