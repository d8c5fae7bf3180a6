"""Finds the real programs that these tests drive."""

import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SERVER = Path(sys.executable).with_name("skill-lsp")


def missing(what):
    reason = f"{what} is not installed: run tests/editors/install.sh"
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def program(name):
    search = os.pathsep.join([str(ROOT / ".tools/editors/bin"), os.environ["PATH"]])
    return shutil.which(name, path=search) or missing(name)
