"""The mathematics: pure and immutable, with no Qt, no files and no printing."""
