"""The tables of the Evidence Lab: sources, utilities, cases, ranks and links."""
