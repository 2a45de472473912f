"""Running a command as a user would."""

import json

from click.testing import CliRunner

from workbench.cli.main import main


def run(*arguments, status=0):
    outcome = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert outcome.exit_code == status, outcome.output
    return outcome


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)
