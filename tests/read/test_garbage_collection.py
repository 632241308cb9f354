import gc

import pytest

from kg.read.garbage_collection import collector_paused


def test_the_collector_runs_again_after_a_failure():
    @collector_paused()
    def fail():
        raise ValueError(gc.isenabled())

    with pytest.raises(ValueError, match="False"):
        fail()
    assert gc.isenabled()
