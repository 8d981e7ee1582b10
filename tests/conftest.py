import os

import pytest

from helpers import usable_paths


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def gpu():
    if not any("cuda:0" in flags for _, flags, _ in usable_paths()):
        if os.environ.get("MOTIFSCAN_REQUIRE_GPU") == "1":
            pytest.fail("there is no usable GPU")
        pytest.skip("there is no usable GPU")
