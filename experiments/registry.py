"""The studies by name. Each is imported only when it is used."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from miner.errors import InputError

if TYPE_CHECKING:
    from experiments.study import Study

STUDIES = {
    "noise-profile": "experiments.noise.profile:STUDY",
    "noise-impact": "experiments.noise.impact:STUDY",
    "filters": "experiments.noise.filtering:STUDY",
    "randomness": "experiments.mislabelling.randomness:STUDY",
    "mislabel-impact": "experiments.mislabelling.impact:STUDY",
    "remedies": "experiments.remedies.study:STUDY",
}


def load(name: str) -> "Study":
    if name not in STUDIES:
        raise InputError(f"There is no study {name!r}. Choose from {', '.join(STUDIES)}.")
    return cast("Study", resolve_name(STUDIES[name]))
