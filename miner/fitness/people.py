"""Whether developers are counted once each. This touches metrics, never labels."""

from collections import defaultdict

from miner.common.progress import counted
from miner.fitness.subject import Finding, Subject

_MOST_NAMES = 5


def merged_identities(subject: Subject) -> Finding:
    people = subject.rows(
        """select person, count(*), count(distinct lower(name)) from people
        where project = ? and not is_bot group by person order by 3 desc, 2 desc, 1"""
    )
    merged = [f"{person} ×{count}" for person, count, _ in people if count > 1]
    return Finding(
        "merged identities",
        any(names > _MOST_NAMES for _, _, names in people),
        f"Identities: {sum(row[1] for row in people)}. Developers: {len(people)}. "
        f"With several identities: {counted(merged)}.",
        "Someone has over five names, so an address may be shared. Check the table `people`, and "
        "give each their own address in .mailmap.",
    )


def separate_identities(subject: Subject) -> Finding:
    alike = defaultdict(list)
    query = "select distinct person from people where project = ? and not is_bot order by 1"
    for (person,) in subject.rows(query):
        if len(words := person.rpartition(" <")[0].casefold().split()) > 1:
            alike[words[0], words[-1]].append(person)
    pairs = [" and ".join(persons) for persons in alike.values() if len(persons) > 1]
    return Finding(
        "separate identities",
        bool(pairs),
        f"Developers whose names differ only in the middle: {counted(pairs)}.",
        "If they are one person, join them with the setting `aliases`.",
    )
