"""The Learn workspace: arcs from data, tables for drawn arcs, and single tests."""
