"""The heuristic labeling: a commit that looks like a fix, soon after the release."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache

from dateutil.relativedelta import relativedelta

from labeling.facts import Facts
from labeling.judging.causes import Cause
from labeling.judging.rules import Rules
from miner.common.times import utc
from miner.git.log import own_words
from miner.versions.releases import Release


class Heuristic:
    def __init__(self, facts: Facts, rules: Rules) -> None:
        self._facts, self._rules = facts, rules
        self.window = cache(self._window)
        self._keyword = keyword_pattern(rules)
        self._found = facts.whole.shared(_found_by_pattern)[self._keyword]

    def has_keyword(self, commit: int) -> bool:
        if commit not in self._found:
            message = own_words(self._facts.commits[commit].message)
            self._found[commit] = bool(self._keyword.search(message))
        return self._found[commit]

    def keys(self, commit: int) -> Sequence[str | None]:
        """Every key in the message counts, even a mention."""
        return self._facts.cited.get(commit) or (None,)

    def candidates(self, release: Release) -> Iterator[tuple[int, str | None]]:
        dated = self._facts.whole.shared(_by_date)
        first, stop = (bisect_left(dated, (moment,)) for moment in self.window(release))
        for at in sorted(at for _, at in dated[first:stop]):
            yield from ((at, key) for key in self.keys(at))

    def objection(self, release: Release, commit: int, key: str | None) -> Cause | None:
        facts, (start, end) = self._facts, self.window(release)
        if facts.commits[commit].committed < start:
            return Cause.BEFORE_WINDOW
        if facts.commits[commit].committed >= end:
            return Cause.AFTER_WINDOW
        if not self.has_keyword(commit):
            return Cause.NO_KEYWORD
        needs_key = self._rules.require_key and facts.has_tracker
        return Cause.NO_ISSUE if needs_key and commit not in facts.cited else None

    def _window(self, release: Release) -> tuple[str, str]:
        if self._rules.window_start == "release":
            start = datetime.fromisoformat(f"{release.date}T00:00Z")
        else:
            start = datetime.fromisoformat(release.tag_committed) + timedelta(seconds=1)
        return utc(start), utc(start + relativedelta(months=self._rules.window))


def keyword_pattern(rules: Rules) -> re.Pattern[str]:
    words = "|".join(map(re.escape, rules.keywords))
    return re.compile(rf"(?i)(?<!\w)(?:{words})(?!\w)" if rules.match == "word" else words)


def _found_by_pattern(_: Facts) -> defaultdict[re.Pattern[str], dict[int, bool]]:
    """Judges with the same keywords read each message once between them."""
    return defaultdict(dict)


def _by_date(facts: Facts) -> list[tuple[str, int]]:
    return sorted((commit.committed, at) for at, commit in enumerate(facts.commits))
