"""What can be seen to be wrong from a dataset alone. Each check yields sentences."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from labeling.trust.audit.sheet import Sheet
from miner.common.tables import plain
from miner.history.paths import PathRules
from miner.metrics import MINOR_SHARE
from miner.project import Project

# Columns that agree only on their commonest value, as sparse counts do, prove nothing.
_LEAST_TELLING_ROWS = 10


def identical(sheet: Sheet) -> Iterator[str]:
    groups = defaultdict(list)
    for name in sheet.metrics:
        column = sheet.metrics[name]
        if len(column) - column.value_counts(dropna=False).max() >= _LEAST_TELLING_ROWS:
            groups[column.to_numpy().tobytes()].append(str(name))
    for names in groups.values():
        if len(names) > 1:
            yield f"{' equals '.join(sorted(names))} in all {len(sheet.metrics)} rows."


def constant(sheet: Sheet) -> Iterator[str]:
    for columns in (sheet.metrics, sheet.labels):
        for name in columns:
            if len(values := columns[name].dropna().unique()) == 1:
                yield f"{name} is always {values[0]:g}."


def ownership(sheet: Sheet) -> Iterator[str]:
    """An owner's share bounds how many minor and major contributors a file can have."""
    for owner, basis in _columns(sheet, r"own(?!erexp)"):
        share = sheet.metrics[owner]
        share = share / 100 if share.median() > 1 and share.max() <= 100 else share
        if wrong := int(((share < 0) | (share > 1 + 1e-9)).sum()):
            yield f"{owner} is no share between 0 and 1 in {wrong} rows."
        minor, major = (
            next((name for name, of in _columns(sheet, kind) if of == basis), None)
            for kind in ("minor", "major")
        )
        if basis and minor and major:
            minors, majors = sheet.metrics[minor], sheet.metrics[major]
            # Minor contributors need a share to be left over, and an owner over 5% is major.
            impossible = {
                minor: (minors > 0) & (share >= 1),
                major: ((majors == 0) & (share > MINOR_SHARE)) | (majors * MINOR_SHARE > 1 + 1e-9),
            }
            for name, rows in impossible.items():
                if rows.any():
                    yield f"{name} contradicts {owner} in {rows.sum()} of {len(rows)} rows."


def _columns(sheet: Sheet, pattern: str) -> Iterator[tuple[str, str]]:
    """The columns so named, each with what it is measured in, if its name says."""
    for name in map(str, sheet.metrics):
        if re.search(rf"(?:^|line|commit){pattern}", plain(name)):
            yield name, "".join(re.findall("line|commit", plain(name))[:1])


def duplicates(sheet: Sheet) -> Iterator[str]:
    if "path" in sheet.ids and (count := sheet.ids.duplicated().sum()):
        yield f"{count} rows name a file that an earlier row names."
    if not sheet.metrics.empty and (copies := sheet.metrics.duplicated()).any():
        conflicts = copies.sum() - sheet.metrics.join(sheet.labels).duplicated().sum()
        yield (
            f"{copies.sum()} of {len(copies)} rows repeat another's metrics, {conflicts} of them "
            "with different labels. Copies can fall on both sides of a split."
        )


def tests(sheet: Sheet) -> Iterator[str]:
    if "path" in sheet.ids:
        is_test = sheet.ids["path"].map(PathRules(Project(key="")).is_test)
        if is_test.any():
            yield f"{is_test.sum()} of {len(is_test)} rows ({is_test.mean():.0%}) are tests."


def leaks(sheet: Sheet) -> Iterator[str]:
    """A numeric column that gives a label away is a label, whatever it is called."""
    answers = sheet.labels.loc[:, sheet.labels.nunique() == 2]
    flags = answers.drop(columns=sheet.counts, errors="ignore")
    suspects = pd.concat([sheet.metrics > 0, sheet.labels[sheet.counts]], axis=1)
    for name in suspects:
        for label in answers if name in sheet.metrics else flags:
            if np.array_equal(suspects[name], answers[label]):
                yield f"{name} is above zero just where {label} is set. It is no feature."


def unread(sheet: Sheet) -> Iterator[str]:
    for problem in sheet.unread:
        yield f"{problem[0].upper()}{problem[1:]}, so that column was not checked."
    if gaps := int(sheet.metrics.isna().any(axis=1).sum()):
        yield f"{gaps} of {len(sheet.metrics)} rows lack a value."


CHECKS: dict[str, Callable[[Sheet], Iterator[str]]] = {
    "identical columns": identical,
    "constant column": constant,
    "impossible ownership": ownership,
    "duplicate rows": duplicates,
    "tests": tests,
    "label count": leaks,
    "unusable values": unread,
}
