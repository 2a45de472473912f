"""The formats of Bayesian-network tools. Each module has `loads`, and most have `dumps`."""
