"""Connecting to a Dask scheduler."""

from typing import Any

from miner.common.errors import InputError

_CONNECT_SECONDS = 15


def cluster_client(address: str) -> Any:
    """A `distributed.Client`. Once there is one, `distributed` can be imported."""
    try:
        import distributed
    except ImportError as error:
        raise InputError("--scheduler needs Dask. Install `defectlab[cluster]`.") from error
    dask: Any = distributed
    try:
        return dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}: {error}. Check the address, or leave out "
            "--scheduler to use this machine."
        ) from error
