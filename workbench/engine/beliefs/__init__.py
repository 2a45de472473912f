"""Mass functions on one frame: transforms, rules, measures and decisions."""
