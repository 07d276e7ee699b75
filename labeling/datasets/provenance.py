"""Where a result came from, for a data package and a study's manifest alike.

It names nobody and no local folder, and a shared copy gives the same as the database it came from.
"""

import json
import platform
import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict
from hashlib import sha256
from importlib.metadata import version
from operator import attrgetter
from typing import Any

from labeling.facts import Facts
from labeling.judging.rules import RULES, Rules
from miner.sharing.public import public_settings, public_source

Json = dict[str, Any]

_LIBRARIES = ("defectlab", "numpy", "pandas", "scikit-learn", "scipy")
# All that labels can read of an issue. Who wrote it is left out.
_HASHED = attrgetter(
    *("key", "summary", "type", "status", "resolution", "done", "created", "resolved"),
    *("affects", "fixes", "aliases", "parent", "duplicates", "pulls"),
)


def provenance(command: str, projects: Sequence[Json], rules: Rules | None) -> Json:
    """`projects` come from `describe_project`. Data from files has neither them nor rules."""
    libraries = {name: version(name) for name in _LIBRARIES}
    return {
        "command": command,
        "projects": list(projects),
        "rules": rules and json.loads(rules.to_json()),
        "versions": libraries | {"python": platform.python_version()},
    }


def describe_project(facts: Facts, releases: Collection[str]) -> Json:
    """What was mined of a project, and which of its releases were used."""
    settings = public_settings(facts.project)
    [(branch, head, stamp, libraries, issues_end)] = facts.rows(
        "select branch, head, cache_stamp, libraries, issues_end from projects where key = ?"
    )
    github = settings.github and f"GitHub {settings.github}"
    issues = {
        "sources": [source for source in (settings.jira, github, *settings.issues) if source],
        "date": issues_end,
        "count": len(facts.issues),
        "sha256": _hash(map(_HASHED, facts.issues.values())),
    }
    return {
        "key": settings.key,
        "repository": settings.repo,
        "branch": branch,
        "head": head,
        "tags": dict(
            facts.rows(
                """select name, commit_hash from tags where project = ?1
                and name in (select tag from releases where project = ?1) order by name"""
            )
        ),
        "releases": [
            {
                "name": release.name,
                "tag": release.tag,
                "commit": release.commit,
                "date": release.date,
            }
            for release in facts.releases
            if release.name in releases
        ],
        "issues": issues if facts.has_tracker else None,
        "oracle": _oracle(facts),
        "settings": json.loads(json.dumps(asdict(settings))),
        "mining_stamp": stamp,
        "mined_with": json.loads(libraries),
    }


def command_line(words: Sequence[str], options: Mapping[str, Any], rules: Rules | None) -> str:
    """Options go by their names without dashes. A list repeats one, and None or False omits it."""
    line = list(words)
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            line.append(option)
        elif value is not None and value is not False:
            for item in value if isinstance(value, list | tuple) else [value]:
                line += [option, str(item)]
    return shlex.join(line + _rule_options(rules or Rules()))


def _rule_options(rules: Rules) -> list[str]:
    words = []
    for name, rule in RULES.items():
        value = getattr(rules, name)
        if value == rule.default:
            continue
        if isinstance(value, bool):
            words.append(rule.option if value else rule.option.replace("--", "--no-", 1))
        else:
            words += [rule.option, ",".join(value) if isinstance(value, tuple) else str(value)]
    return words


def _oracle(facts: Facts) -> Json | None:
    rows = facts.rows(
        "select issue_key, true_type, is_bug, source from oracle where project = ? order by 1"
    )
    if not rows:
        return None
    return {
        "sources": sorted({public_source(source) for *_, source in rows}),
        "count": len(rows),
        "sha256": _hash(row[:3] for row in rows),
    }


def _hash(rows: Iterable[Sequence[Any]]) -> str:
    return sha256(json.dumps(list(rows)).encode()).hexdigest()
