"""Model files: our own `.dsnet`, and the formats of Bayesian-network tools."""
