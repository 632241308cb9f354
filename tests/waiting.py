"""Tests wait for a condition, and never for a time."""

import time

PATIENCE = 120
"""In seconds, for a limit that must not trip. It turns a hang into a failure, and no busy machine comes near it."""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
