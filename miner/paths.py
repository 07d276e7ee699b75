"""Which paths are source files, tests or excluded. Patterns are written as in .gitignore."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import PurePosixPath

from pathspec import PathSpec

from miner.errors import InputError
from miner.project import Project

_PACKAGE = re.compile(r"(?:^|/)((?:org|com|net|edu|io)/.*)/|(?:^|/)java/(.*)/")
_ROOT_SHARE = 0.8


class PathRules:
    def __init__(self, project: Project) -> None:
        try:
            source, tests, excluded = (
                PathSpec.from_lines("gitignore", patterns)
                for patterns in (project.source_paths, project.test_paths, project.excluded_paths)
            )
        except ValueError as error:
            raise InputError(f"{error}. Write path patterns as in .gitignore.") from error
        self.is_source = cache(source.match_file)
        self.is_test = cache(tests.match_file)
        self.is_excluded = cache(excluded.match_file)
        self.extension = cache(lambda path: PurePosixPath(path).suffix.lower())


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
