"""What the tests with real torch share."""

import sys
from importlib.util import find_spec

import pytest

NIGHTLY = (sys.executable, "-m", "bot.examples.torch_nightly")
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="needs the torch extra")
