"""The reference files, which live beside the checkout and are not part of it."""

import os
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "reference"


def reference(relative):
    """Return a reference file's path. Without the folder, skip; in CI, fail."""
    if not FOLDER.is_dir():
        reason = "the reference files (../shared/reference) are absent"
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason, allow_module_level=True)
    return FOLDER / relative
