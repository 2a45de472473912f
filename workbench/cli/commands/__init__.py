"""One module per command. Each imports heavy packages inside its function."""
