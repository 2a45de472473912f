"""Figures, and HTML and PDF reports."""
