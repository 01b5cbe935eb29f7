"""The real time and real randomness."""

import os
import time

from proeza.campaign.context import Environment
from proeza.dice import SecureDice


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


REAL_ENVIRONMENT = Environment(_now, os.urandom, SecureDice())
