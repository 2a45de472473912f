"""Compiling ahead of need, and running where compiled code cannot be kept."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
KERNEL = """
from workbench.engine.kernels import kernel

@kernel
def answer():
    return {}

print(answer(), len(answer.stats.cache_hits))
"""
# Files may not grow past this, so a kernel's index can be written, and its code cannot.
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))\n"
UNCOMPILED = """
import importlib, pkgutil
import workbench.engine
from workbench.rehearsal import STEPS

for step in STEPS.values():
    step()
modules = pkgutil.walk_packages(workbench.engine.__path__, "workbench.engine.")
values = [value for m in modules for value in vars(importlib.import_module(m.name)).values()]
compiled = {value for value in values if hasattr(value, "py_func")}
called_by_others = {name for each in compiled for name in each.py_func.__code__.co_names}
for each in compiled:
    if each.stats.cache_path and not each.signatures and each.__name__ not in called_by_others:
        print(each.__module__, each.__name__)
"""


def python(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, "-B", *arguments],
        env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.mark.skipif(sys.platform == "win32", reason="it limits the size of files")
def test_on_a_full_disk_a_kernel_runs_and_its_older_version_is_never_loaded(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("\n" + KERNEL.format(1))
    assert [python(script), python(script)] == ["1 0", "1 1"]
    script.write_text(FULL_DISK + KERNEL.format(2))
    assert [python(script), python(script)] == ["2 0", "2 0"]


def test_a_kernel_is_compiled_again_when_one_that_it_calls_changes(tmp_path):
    called, script = tmp_path / "called.py", tmp_path / "script.py"
    script.write_text("from called import answer as other\n" + KERNEL.format("other()"))
    printed = []
    for value in (1, 1, 2):
        called.write_text(KERNEL.format(value))
        printed.append(python(script).splitlines()[-1])
    assert printed == ["1 0", "1 1", "2 0"]


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the user's cache folder")
def test_a_kernel_runs_with_no_folder_to_keep_it_in(tmp_path):
    script, obstacle = tmp_path / "script.py", tmp_path / "__pycache__"
    script.write_text(KERNEL.format(1))
    obstacle.touch()
    places = dict.fromkeys(["XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(obstacle))
    assert [python(script, **places), python(script, **places)] == ["1 0", "1 0"]


def test_the_rehearsal_runs_every_kernel():
    assert python("-c", UNCOMPILED) == ""


def test_nothing_is_started_in_the_background_once_all_is_prepared():
    python("-m", "workbench", "prepare")
    asking = "from workbench.preparation import *; print(prepare_in_background())"
    assert python("-c", asking) == "None"


def test_what_is_not_prepared_is_left_to_another_process(tmp_path):
    asking = (
        "from workbench.preparation import *; process = prepare_in_background();"
        "process.kill(); process.wait(); print(process.args[-1])"
    )
    assert python("-c", asking, NUMBA_CACHE_DIR=str(tmp_path)) == "prepare"
