"""The studies by name. Each is imported only when it is used."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from miner.common.errors import InputError

if TYPE_CHECKING:
    from experiments.engine.study import Study

STUDIES = {
    "noise-profile": "experiments.studies.noise.profile:STUDY",
    "noise-impact": "experiments.studies.noise.impact:STUDY",
    "filters": "experiments.studies.noise.filtering:STUDY",
    "randomness": "experiments.studies.mislabelling.randomness:STUDY",
    "mislabel-impact": "experiments.studies.mislabelling.impact:STUDY",
    "remedies": "experiments.studies.remedies.study:STUDY",
}


def load(name: str) -> "Study":
    if name not in STUDIES:
        raise InputError(f"There is no study {name!r}. Choose from {', '.join(STUDIES)}.")
    return cast("Study", resolve_name(STUDIES[name]))
