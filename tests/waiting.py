"""Waiting for something that another thread, process or browser brings about."""

import time

PATIENCE = 30


def until(condition):
    """What the condition gives, as soon as that is true."""
    limit = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < limit, "it never happened"
        time.sleep(0.005)
    return found
