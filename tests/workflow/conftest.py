import os
import sys
from pathlib import Path

import pytest

from helpers import PROGRAM, ROOT

sys.path.insert(0, str(ROOT / "tools/workflow"))


@pytest.fixture(autouse=True)
def program_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(PROGRAM).parent}:{os.environ['PATH']}")
