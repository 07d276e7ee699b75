"""Why a change to a file does not make it defective."""

from enum import Enum


class Cause(Enum):
    """Why a change to a file does not make it defective.

    The causes are in the order in which the rules are checked, so a later one is a nearer miss.
    Each `value` is the wording in tables, and each `column` its name in `compare`.

    Example:
        >>> labeling.Cause.NO_KEYWORD.value
        'no keyword'
    """

    BEFORE_WINDOW = "fixed before the window"
    AFTER_WINDOW = "fixed after the window"
    NO_KEYWORD = "no keyword"
    NO_FIX = "the model takes the commit for no fix"
    NO_ISSUE = "the commit cites no issue"
    UNKNOWN_ISSUE = "the issue is not among those mined"
    NOT_A_BUG = "the issue is not a bug"
    NOT_FIXED = "the bug was not fixed"
    NO_RESOLUTION = "the bug is done, but has no resolution"
    NO_VERSION = "the bug lists no version"
    UNUSABLE_VERSION = "the bug lists no version of the product"
    OTHER_RELEASE = "the bug affects another release"
    ONLY_PRERELEASE = "the bug lists only a pre-release of this release"
    ONLY_PATCH = "the bug lists only a patch of this release"
    NOT_EARLIEST = "the bug also lists an earlier release"
    ONLY_DUPLICATE = "only the bug's duplicate lists the release or is cited"
    ONLY_SUBTASK = "the commit cites only a sub-task of the bug"
    ONLY_PULL = "the commit cites only a pull request"
    MENTION = "the commit only mentions the bug"
    UNTRACED = "no commit can be named that brought the bug"
    INDUCED_LATER = "the bug came after the release"
    DOUBTFUL = "the bug may well have come after the release"
    NOT_KNOWN_YET = "not known by the cut-off date"
    UNMERGED = "the commit was never merged or released"
    OFF_BRANCH = "the commit is not on the default branch"
    IN_RELEASE = "the release already contains the fix"
    OTHER_FILE = "another file had that path by then"
    RENAMED = "the file was renamed"
    MOVED = "the code was moved between files"
    OTHER_FIX = "the backport changes the file for another fix"
    NOT_EDITED = "only the name or mode changed"
    COSMETIC = "only comments, layout or imports changed"
    INLINE_TESTS = "only the tests within the file changed"
    SWEEPING = "the commit is a sweeping change"
    REVERTED = "the change was reverted"
    UNDOES_ATTEMPT = "the change reverts an attempt at the fix"
    UNDOES_LATER = "the change reverts one that the release lacks"
    REDONE = "the release has another branch's version of the fix"
    MINOR = "the change is a minor part of a fix of many files"

    @property
    def column(self) -> str:
        return self.name.lower()

    @property
    def nearness(self) -> int:
        return _NEARNESS[self]


_NEARNESS = {cause: index for index, cause in enumerate(Cause)}
