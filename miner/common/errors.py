"""The errors that users can act on. Each message names the cause, then the remedy."""


class DefectlabError(Exception):
    """An error whose message names its cause and the remedy. Commands print it with no traceback.

    Example:
        >>> try:
        ...     miner.status("missing.db")
        ... except miner.DefectlabError as error:
        ...     print(error)
    """


class InputError(DefectlabError):
    """A file, setting or argument cannot be used as given."""


class TrackerError(DefectlabError):
    """An issue tracker or a download did not give a usable answer."""


class GitError(DefectlabError):
    """A repository cannot be read."""


class StoreError(DefectlabError):
    """The database cannot be opened or written."""
