"""The command line: a thin shell over the Python calls, one file a command."""
