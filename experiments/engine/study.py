"""What a study is: a plan of work units, and a way to turn their rows into findings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.datasets import Dataset
from experiments.engine.lineup import Lineup
from experiments.engine.units import Unit
from experiments.settings import Settings
from labeling import Rules
from miner.common.locations import Projects

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Skipped(Exception):
    """Raised by a plan when the study lacks its input. The message says what, and the remedy."""


@dataclass(frozen=True)
class Inputs:
    """What a study may plan from."""

    datasets: Sequence[Dataset]
    settings: Settings = field(default_factory=Settings)
    db: Path | None = None  # None when all the datasets came from files
    project: Projects = None
    releases: tuple[str, ...] = ()  # those that the user named
    rules: Rules = field(default_factory=Rules)
    lineup: Lineup = field(default_factory=Lineup)


@dataclass(frozen=True)
class Plan:
    """The work to do. `facts` is anything JSON can hold that the report will need."""

    parts: Mapping[str, Sequence[Unit]]
    facts: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()  # what was left out and why; shown at once, and in the report
    releases: Sequence[tuple[str, str]] = ()  # projects' releases that it chose for itself


@dataclass(frozen=True)
class Results:
    """A finished plan, as read back from storage: one table for each of its parts."""

    parts: Mapping[str, pd.DataFrame]  # each unit's tags and rows, in the plan's order
    facts: Mapping[str, Any]
    settings: Settings
    published: bool  # the datasets are exactly the 32 that the filter paper used
    own: Mapping[str, list[str]] = field(default_factory=dict)  # users' "models" and "filters"


@dataclass(frozen=True)
class Section:
    """One finding. `name` gives its files: NAME.csv and NAME.tex, and NAME.pdf."""

    name: str
    title: str
    sentence: str
    table: pd.DataFrame | None = None
    figure: "Callable[[Figure], object] | None" = None  # draws on an empty figure
    caption: str = ""  # how to read the table, or the figure if there is no table
    size: tuple[float, float] = (7.0, 3.0)  # of the figure, in inches
    legend: str = ""  # how to read the figure
    paper: str = ""  # what it repeats of the study's paper, such as "Table II"


@dataclass(frozen=True)
class Findings:
    summary: pd.DataFrame
    scores: pd.DataFrame
    sections: Sequence[Section]
    notes: Sequence[str] = ()
    answer: str = ""  # to the study's question, in plain words; else the first section's sentence
    methods: Mapping[str, str] = field(default_factory=dict)  # what each that it compares is


@dataclass(frozen=True)
class Study:
    title: str
    plan: Callable[[Inputs], Plan]
    report: Callable[[Results], Findings]
    paper: str = ""  # the key in `reporting.terms.PAPERS` of the paper that it repeats
    labels: str = "{run}"  # which labels it uses; {run} names those of the run's datasets
