import gc
import pickle
from dataclasses import FrozenInstanceError

import pytest

from kg.read.bulk import collector_paused, maker_of
from kg.records import Notice


def test_a_makers_record_is_the_real_one():
    made = maker_of(Notice)("late", refused=True)
    assert {made, pickle.loads(pickle.dumps(made))} == {Notice("late", None, True)}
    with pytest.raises(FrozenInstanceError):
        made.message = "early"


def test_the_collector_runs_again_after_a_failure():
    @collector_paused()
    def fail():
        raise ValueError(gc.isenabled())

    with pytest.raises(ValueError, match="False"):
        fail()
    assert gc.isenabled()
