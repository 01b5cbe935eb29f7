"""The real time and real randomness."""

import os
import time

from proeza.campaign.desk import World
from proeza.dice import SecureDice


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


REAL_WORLD = World(_now, os.urandom, SecureDice())
