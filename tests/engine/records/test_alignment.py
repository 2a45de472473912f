import pytest

from tests.records import cells, dataset, linked, tuples
from workbench.engine.errors import DataError
from workbench.engine.network.variable import Variable
from workbench.engine.records.alignment import aligned
from workbench.engine.records.selection import take

RAIN = Variable("Heavy rain", ("yes", "no", "drizzle"))
WIND = Variable("Wind", ("calm", "gale"))


def test_columns_and_states_match_by_name():
    data = dataset(extra=("x", "xxxx"), heavy_rain=(["No", "YES"], ["No", "YES", "*", ""]))
    matched = aligned(data, [WIND, RAIN])
    assert matched.variables == (RAIN,)
    assert cells(matched, RAIN.name) == ["no", "yes", "yes|no|drizzle", ""]


def test_a_constant_column_is_not_ignorance():
    assert cells(aligned(dataset(Wind=(["gale"], ["gale"])), [WIND]), "Wind") == ["gale"]


def test_a_state_that_the_model_lacks_is_named_only_if_it_occurs():
    data = dataset(Wind=(["calm", "gail"], ["calm", "gail"]))
    with pytest.raises(DataError, match=r"no state 'gail'; did you mean 'gale'"):
        aligned(data, [WIND])
    assert cells(aligned(take(data, [0]), [WIND]), "Wind") == ["calm"]


def test_no_shared_column_is_an_error():
    with pytest.raises(DataError, match="no column is named after"):
        aligned(dataset(X=("a", "a")), [WIND])


def test_joint_columns_follow_another_order_of_states():
    data = linked([Variable(name, ("a", "b", "c")) for name in "XYZ"], 70)
    model = [Variable("Z", ("c", "a", "b")), Variable("X", ("b", "c", "a"))]
    assert tuples(aligned(data, model)) == tuples(data, "ZX")
