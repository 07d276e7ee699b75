"""The libraries that decide what a fetch stores. When one changes, nothing stored is reused."""

from functools import cache
from importlib.metadata import version

_GRAMMARS = ("c", "c-sharp", "cpp", "go", "java", "python", "rust", "typescript")
_DECIDING = (
    "defectlab",
    *("lizard", "tree-sitter", *(f"tree-sitter-{name}" for name in _GRAMMARS)),  # code metrics
    *("pygments", "pathspec"),  # which files are source, tests or generated
    *("dateparser", "python-dateutil", "openpyxl"),  # what an export says
)


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in _DECIDING}
