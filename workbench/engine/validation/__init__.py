"""Models against data, and explanations of beliefs."""
