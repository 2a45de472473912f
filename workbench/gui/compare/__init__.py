"""The Compare workspace: the model against the data, the sweep, and explanations."""
