"""Datasets, labelling and sampling."""
