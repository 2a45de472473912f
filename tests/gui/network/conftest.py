import pytest

from tests.gui.driving import settle
from workbench.engine.network.network import Caption, Network
from workbench.engine.network.table import Table
from workbench.engine.network.variable import Variable
from workbench.gui.document import State


@pytest.fixture
def lawn():
    rain, grass = Variable("Rain", ("yes", "no")), Variable("Grass", ("wet", "damp", "dry"))
    shoes = Variable("Shoes", ("muddy", "clean"))
    tables = (
        Table.from_rows(rain, [], {(): {"yes": 0.2, "no": 0.6, "*": 0.2}}),
        Table.from_rows(
            grass, [rain], {("yes",): {"wet": 1.0}, ("no",): {"dry": 0.7, "damp|dry": 0.3}}
        ),
    )
    places = {"Rain": (0.0, 0.0), "Grass": (280.0, 110.0), "Shoes": (530.0, -20.0)}
    captions = {name: Caption(place) for name, place in places.items()}
    return Network((rain, grass, shoes), tables, captions=captions)


@pytest.fixture
def show(window):
    """Show a network in the Network workspace, with the focus on the canvas."""

    def shown(network, *state):
        workspace = window.go_to("network")
        window.document.reset(State(network, *state))
        workspace.show_editor(False)
        workspace.canvas.setFocus()
        settle()
        return workspace

    return shown


@pytest.fixture
def workspace(show, lawn):
    return show(lawn)


@pytest.fixture
def canvas(workspace):
    return workspace.canvas
