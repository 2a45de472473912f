"""The tables and figures of the Evidence Lab, for the window and the command line alike."""
