"""Errors that a user can cause and mend. The command line shows them without a traceback."""


class BiogleanError(Exception):
    """A problem whose message gives the place, the cause and, where there is one, the remedy."""


class UsageError(BiogleanError):
    """The call itself is wrong, whatever its input holds."""


class InputError(BiogleanError):
    """A file cannot be read, or not to its end."""


class RecordError(InputError):
    """One record is bad; those around it can still be read."""


class OutputError(BiogleanError):
    """The output cannot be written."""


class ModelError(BiogleanError):
    """A model folder is missing, damaged or from a later release."""
