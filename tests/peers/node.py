"""Where the packages of package.json are installed, if anywhere."""

import os
from pathlib import Path

import pytest

VARIABLE = "NIGHTLYBOT_TEST_NODE_MODULES"


def node_modules():
    folder = os.environ.get(VARIABLE)
    return Path(folder).resolve() if folder else None


def require_node_modules():
    return node_modules() or pytest.skip(f"{VARIABLE} is not set")
