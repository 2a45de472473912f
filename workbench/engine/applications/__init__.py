"""Smets's four applications."""
