"""`python -m workbench`."""

from workbench.cli.main import start

start()
