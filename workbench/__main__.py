"""`python -m workbench`."""

from workbench.cli.main import main

main(prog_name="workbench")
