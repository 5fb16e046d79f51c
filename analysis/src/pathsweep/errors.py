"""What the package raises and warns of."""


class StoreError(ValueError):
    """A file that cannot be read as a store."""


class MissingData(LookupError):
    """The store lacks the task, column or array that was asked for."""


class UnfinishedWarning(UserWarning):
    """A store's journal holds results that its HDF5 file lacks."""


class InputError(ValueError):
    """Bad records or options. The message is the one with which the command exits with status 2."""


class WorkFailed(RuntimeError):
    """The input was sound and the work failed, as when the command exits with status 1."""
