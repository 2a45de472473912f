"""Moved to `gui.widgets.page`."""

from workbench.gui.widgets.page import Page, Work

__all__ = ["Page", "Work"]
