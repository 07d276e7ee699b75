"""Which classifiers, filters and balancers a run compares."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from experiments.engine.supplied import Given, Supplied, new_stamp, supplied
from experiments.filters import BALANCERS, FILTERS, Filter
from experiments.hashing import digest
from experiments.models.classifiers import CLASSIFIERS, Maker
from miner.common.errors import InputError
from miner.common.locations import several


@dataclass(frozen=True)
class Lineup:
    """By default, all the built-in ones. It can be a unit's argument."""

    classifiers: Mapping[str, Maker | Supplied] = field(default_factory=CLASSIFIERS.copy)
    filters: Mapping[str, type[Filter] | Supplied] = field(default_factory=FILTERS.copy)
    balancers: Mapping[str, type[Filter] | None] = field(default_factory=BALANCERS.copy)

    @classmethod
    def of(
        cls,
        models: Given = (),
        filters: Given = (),
        baselines: str | Sequence[str] | None = None,
        balancers: str | Sequence[str] | None = None,
        stamp: str | None = None,
    ) -> Self:
        """The user's own, beside the built-in ones that `baselines` names (by default, all).

        Where that would leave no classifier, or no filter, all the built-in ones run. `stamp`
        is that of `Supplied`.
        """
        known = [*CLASSIFIERS, *FILTERS]
        named = _names("--baselines", baselines, ["none", *known])
        chosen: list[dict[str, Any]] = []
        for role, given, table in (("model", models, CLASSIFIERS), ("filter", filters, FILTERS)):
            own = supplied(role, given, stamp or new_stamp())
            if taken := own.keys() & {*table, "", "noisy", "clean"}:
                raise InputError(
                    f"The {role} name {taken.pop()!r} is taken. Give another, as in "
                    f"--{role} mine=FILE.py:OBJECT."
                )
            chosen.append({k: v for k, v in table.items() if k in named} | own or dict(table))
        kept = {"none", *_names("--balancers", balancers, list(BALANCERS))}
        return cls(chosen[0], chosen[1], {k: v for k, v in BALANCERS.items() if k in kept})

    @property
    def own(self) -> dict[str, list[str]]:
        """The names of the user's models and filters."""
        return {"models": list(_own(self.classifiers)), "filters": list(_own(self.filters))}

    @property
    def files(self) -> list[str]:
        """The user's source files."""
        held = (*_own(self.classifiers).values(), *_own(self.filters).values())
        return [file for one in held for file in one.files]

    @cached_property
    def digest(self) -> str:
        return digest([list(t.items()) for t in (self.classifiers, self.filters, self.balancers)])

    def parts(self, *, filtered: bool) -> Iterator[Self]:
        """The built-in ones apart from each of the user's, so that their stored work is reused."""
        for classifiers in _apart(self.classifiers):
            for filters in _apart(self.filters) if filtered else [{}]:
                yield replace(self, classifiers=classifiers, filters=filters)


def _own(table: Mapping[str, Any]) -> dict[str, Supplied]:
    return {name: value for name, value in table.items() if isinstance(value, Supplied)}


def _apart(table: Mapping[str, Any]) -> list[dict[str, Any]]:
    own = _own(table)
    built_in = {name: value for name, value in table.items() if name not in own}
    return [built_in] * bool(built_in) + [{name: value} for name, value in own.items()]


def _names(option: str, given: str | Sequence[str] | None, known: list[str]) -> list[str]:
    if given is None:
        return known
    spellings = {name.casefold(): name for name in known}
    words = [word.strip() for text in several(given) for word in text.split(",")]
    if unknown := [word for word in words if word.casefold() not in spellings]:
        raise InputError(f"{option} knows no {unknown[0]!r}. Choose from {', '.join(known)}.")
    return [spellings[word.casefold()] for word in words]
