import math

import pytest

from kg.extract.weights import Model


def test_a_tree_adds_what_two_features_mean_only_together():
    both = ["in the caption", 0, 0.0, ["after on", 0, 0.0, math.log(3)]]
    model = Model(("weight",), {"in the caption": [math.log(2)]}, [[both]])
    candidates = [{"after on": 1}, {"in the caption": 1}, {"in the caption": 1, "after on": 1}]
    assert model.choose(candidates) == pytest.approx([1 / 9, 2 / 9, 6 / 9])


def test_each_outcome_has_its_own_trees():
    model = Model(("few", "many"), {}, [[0.0], [["count", 2.5, 0.0, math.log(4)]]])
    assert model.chances({"count": 2}) == pytest.approx({"few": 0.5, "many": 0.5})
    assert model.chances({"count": 3}) == pytest.approx({"few": 0.2, "many": 0.8})
