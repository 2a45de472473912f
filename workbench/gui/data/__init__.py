"""The Data workspace: importing, sampling and looking at records."""
