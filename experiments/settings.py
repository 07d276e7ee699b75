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
    """Everything but the data that decides a result. Jobs and schedulers decide none.

    Args:
        repeats: How many times five-fold cross-validation is run.
        bootstraps: Samples in the studies that use the bootstrap.
        permutations: Shuffles in the test of randomness.
        seed: One seed gives one result.
        paper: Study every release, as the papers do.
        validation: "cross-validation", "next-release" or "cross-project".
        backend: Whose random forest: "sklearn" or "sklearnex".
        area: Under the precision-recall curve: "average-precision" or "trapezoid".
        balancing: Whether a self-balancing filter is to "replace" the balancer, or that runs
            "before".
        noisy: Of mined releases, the kind of labels to train on.
        clean: And the kind to test on.
        training_files: The most files that cross-project validation draws.
        controls: Run the side experiments. None leaves it to each study.
        predictions: Also write each file's prediction.

    Example:
        >>> experiments.Settings(repeats=5, validation="next-release")
    """

    repeats: int = 1
    bootstraps: int = 100
    permutations: int = 199
    seed: int = 0
    paper: bool = False
    validation: str = "cross-validation"
    backend: str = "sklearn"
    area: str = "average-precision"
    balancing: str = "replace"
    noisy: str = "heuristic"
    clean: str = "affected"
    training_files: int = 3000
    controls: bool | None = None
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
