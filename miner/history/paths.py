"""Which paths are source files, tests or excluded. Patterns are written as in .gitignore."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from posixpath import splitext

from pathspec import PathSpec

from miner.common.errors import InputError
from miner.project import Project

_PACKAGE = re.compile(r"(?:^|/)((?:org|com|net|edu|io)/.*)/|(?:^|/)java/(.*)/")
_ROOT_SHARE = 0.8


class PathRules:
    def __init__(self, project: Project) -> None:
        self.is_source = _matcher(project.source_paths)
        self.is_test = _matcher(project.test_paths)
        self.is_excluded = _matcher(project.excluded_paths)
        self.extension = cache(lambda path: splitext(path)[1].lower())


def _matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    if all(re.fullmatch(r"\*\.\w+", pattern) for pattern in patterns):
        # Endings alone, the usual case, need no pattern tried in turn on each of many paths.
        endings = tuple(pattern[1:] for pattern in patterns)
        return lambda path: path.endswith(endings)
    try:
        return cache(PathSpec.from_lines("gitignore", patterns).match_file)
    except ValueError as error:
        raise InputError(f"{error}. Write path patterns as in .gitignore.") from error


def root_package(paths: Iterable[str]) -> str:
    """The deepest package that holds most packaged files, or ""."""
    holding: Counter[str] = Counter()
    packages = Counter(m[1] or m[2] for path in paths if (m := _PACKAGE.search(path)))
    for package, files in packages.items():
        parts = package.split("/")
        holding.update({"/".join(parts[: depth + 1]): files for depth in range(len(parts))})
    common = [name for name, files in holding.items() if files >= _ROOT_SHARE * packages.total()]
    # Below three levels (org/apache/lucene), a dominant package is a subsystem, not the root.
    return max((name for name in common if name.count("/") < 3), key=len, default="")


def subsystem(path: str, root: str) -> str:
    """The folder one level below the root package; outside it, the top-level folder."""
    _, found, below = f"/{path}".partition(f"/{root}/")
    if root and found:
        return f"{root}/{below.partition('/')[0]}" if "/" in below else root
    return path.partition("/")[0] if "/" in path else ""
