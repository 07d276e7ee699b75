"""What a run can be told. It imports nothing heavy, so that the command line can use it."""

from dataclasses import dataclass
from importlib.util import find_spec

from labeling.judging.rules import ALL_KINDS
from miner.common.errors import InputError

DEFAULT_OUT = "results"

CHOICES = {
    "validation": ("cross-validation", "next-release", "cross-project"),
    "noisy": ALL_KINDS,
    "clean": ALL_KINDS,
    "backend": ("sklearn", "sklearnex"),
    "area": ("average-precision", "trapezoid"),
    "balancing": ("replace", "before"),
}
_LEAST = {"repeats": 1, "bootstraps": 2, "permutations": 1, "seed": 0, "training_files": 10}


@dataclass(frozen=True)
class Settings:
    """Everything but the data that decides a result. Jobs and schedulers decide none."""

    repeats: int = 1
    bootstraps: int = 100
    permutations: int = 199
    seed: int = 0
    paper: bool = False
    validation: str = "cross-validation"
    backend: str = "sklearn"
    area: str = "average-precision"
    balancing: str = "replace"  # whether a self-balancing filter replaces or follows the balancer
    noisy: str = "heuristic"  # of mined releases: the labeling to train on
    clean: str = "affected"  # and the one to test on
    training_files: int = 3000  # the most that cross-project validation draws
    controls: bool | None = None  # None leaves it to each study
    predictions: bool = False

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if getattr(self, name) not in allowed:
                raise InputError(
                    f"There is no {name} {getattr(self, name)!r}. Choose {' or '.join(allowed)}."
                )
        for name, least in _LEAST.items():
            if getattr(self, name) < least:
                option = name.replace("_", "-")
                raise InputError(f"--{option} is {getattr(self, name)}. Give at least {least}.")
        if self.noisy == self.clean:
            raise InputError(f"--noisy and --clean are both {self.clean}. Name two labelings.")

    @property
    def sides(self) -> dict[str, str]:
        return {"noisy": self.noisy, "clean": self.clean}


def choose_backend(asked: str | None) -> str:
    """The back end asked for, or the fastest one installed."""
    installed = find_spec("sklearnex") is not None
    if asked == "sklearnex" and not installed:
        raise InputError(
            "scikit-learn-intelex is not installed. Install `defectlab[fast]`, or use "
            "--backend sklearn."
        )
    return asked or ("sklearnex" if installed else "sklearn")
