"""What each path is: source, a test, auxiliary or excluded. Patterns are as in .gitignore."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from miner.code.languages import script_ending, source_endings
from miner.common.errors import InputError
from miner.git.contents import read_blobs
from miner.git.repository import Repository
from miner.history.conventions import is_auxiliary_path, is_test_path
from miner.project import COMMON_ENDINGS, DEFAULT, Project

_PACKAGE = re.compile(r"(?:^|/)((?:org|com|net|edu|io)/.*)/|(?:^|/)java/(.*)/")
_ROOT_SHARE = 0.8
_COMMON_ENDINGS = tuple(f".{ending}" for ending in COMMON_ENDINGS.split())
_SCRIPT_ENDING = re.compile(r"|\.(?:f?cgi|command|in|\d+)")
_VERSIONS_READ = 8  # of each path that may be a script


class PathRules:
    """A path is a script only once `learn_scripts` has seen it."""

    def __init__(self, project: Project) -> None:
        self._scripts: dict[str, str] = {}
        self._read: set[str] = set()
        self.is_source = cache(_matcher(project.source_paths, self._is_program))
        self.is_test = cache(_matcher(project.test_paths, is_test_path))
        self.is_auxiliary = cache(_matcher(project.auxiliary_paths, is_auxiliary_path))
        self.is_excluded = cache(_matcher(project.excluded_paths))
        self._may_be_auxiliary = _matcher(project.auxiliary_paths, lambda _: True)
        self._must_be_auxiliary = _matcher(project.auxiliary_paths, lambda _: False)

    def settled_auxiliary(self, path: str, guess: bool) -> bool:
        """The setting `auxiliary_paths` outweighs a guess."""
        return self._may_be_auxiliary(path) if guess else self._must_be_auxiliary(path)

    def extension(self, path: str) -> str:
        """The ending that says what language a file is in: ".py" for a Python script."""
        return self._scripts.get(path) or _ending(path)

    def may_be_script(self, path: str) -> bool:
        return bool(_SCRIPT_ENDING.fullmatch(_ending(path)))

    def learn_scripts(self, repository: Repository, files: Iterable[tuple[str, str]]) -> None:
        """Read the first lines of these paths' blobs. A path keeps the first answer that it got."""
        versions = defaultdict(set)
        for path, blob in files:
            if self.may_be_script(path) and path not in self._read and blob.strip("0"):
                versions[path].add(blob)
        sampled = {path: sorted(blobs)[:_VERSIONS_READ] for path, blobs in versions.items()}
        contents = read_blobs(repository, (blob for blobs in sampled.values() for blob in blobs))
        endings = {blob: script_ending(content) for blob, content in contents}
        self._read.update(sampled)
        for path, blobs in sampled.items():
            if named := Counter(filter(None, map(endings.get, blobs))):
                self._scripts[path] = named.most_common(1)[0][0]
                self.is_source.cache_clear()

    def _is_program(self, path: str) -> bool:
        return self.extension(path) in source_endings()


def is_common_language(project: Project, path: str) -> bool:
    """Whether a source file is in one of the commonest languages, or one that the user named."""
    return project.source_paths != (DEFAULT,) or path.endswith(_COMMON_ENDINGS)


def _ending(path: str) -> str:
    dot = path.rfind(".")
    return path[dot:].lower() if dot > path.rfind("/") + 1 else ""


def _matcher(
    patterns: Sequence[str], built_in: Callable[[str], bool] | None = None
) -> Callable[[str], bool]:
    """The last pattern that matches decides. If none does, `default` asks the built-in rule."""
    usual = built_in if built_in and DEFAULT in patterns else lambda _: False
    if not (own := [pattern for pattern in patterns if not built_in or pattern != DEFAULT]):
        return usual
    from pathspec import PathSpec

    try:
        spec = PathSpec.from_lines("gitignore", own)
    except ValueError as error:
        raise InputError(f"{error}. Write path patterns as in .gitignore.") from error
    return lambda path: usual(path) if (said := spec.check_file(path).include) is None else said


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
