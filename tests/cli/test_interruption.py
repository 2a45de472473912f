"""Stopping a command in mid-write leaves the old file whole."""

import os
import signal
import subprocess
import sys
import time

import pytest

from tests.cli.running import run
from workbench.files.bundled import bundled

MODEL = bundled("sample_models") / "diagnosis.dsnet"


@pytest.mark.skipif(os.name == "nt", reason="it sends POSIX signals")
@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_export_leaves_the_old_file(tmp_path, stop, status):
    old = tmp_path / "records.xlsx"
    old.write_bytes(b"last week's records")
    command = [sys.executable, "-m", "workbench", "sample", MODEL, "-n", "500000", "-o", old]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        # A background shell hands its children an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(tmp_path.glob(".*.part.xlsx")):
            time.sleep(0.01)
        time.sleep(0.2)
        process.send_signal(getattr(signal, stop))
        said = process.communicate()[1]
    assert (process.returncode, old.read_bytes()) == (status, b"last week's records")
    assert [each.name for each in tmp_path.glob("[!.]*")] == [old.name]
    if stop == "SIGINT":
        assert (said.strip(), list(tmp_path.glob(".*"))) == (b"Stopped.", [])


def test_an_input_is_safe_however_the_output_is_spelled(tmp_path):
    model = tmp_path / "model.dsnet"
    model.write_bytes(MODEL.read_bytes())
    refused = run("convert", model, tmp_path / "absent" / ".." / model.name, status=2)
    assert "--overwrite" in refused.stderr
