"""Each rule is declared once. Its option and its checks follow from that."""

import json
from dataclasses import replace
from datetime import date

import pytest

import labeling
from labeling import Rules
from labeling.judging.rule import Part
from labeling.judging.rules import RULES
from miner.common.errors import InputError


def another_value(rule):
    if isinstance(rule.default, bool):
        return not rule.default
    if isinstance(rule.default, int):
        return rule.default + 1
    return rule.choices[-1] if rule.choices else {"known_by": "2031-01-01"}.get(rule.name, "mend")


@pytest.fixture
def mined(story):
    story.commit("Start", add=["A.java"])
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java"])
    story.fetch()
    return story


@pytest.mark.parametrize("name", RULES)
def test_a_value_of_the_wrong_type_is_refused(name):
    wrong = {bool: ["false", 0, None], int: ["3", True, 2.5, -1], str: [7, True], tuple: [7, [7]]}
    for value in wrong[type(RULES[name].default)]:
        with pytest.raises(InputError, match=name):
            Rules(**{name: value})


def test_keywords_and_days_are_taken_as_people_write_them():
    assert Rules(keywords="fix, bug") == Rules(keywords=["fix", "bug"])
    assert Rules(known_by=date(2020, 1, 2)).known_by == "2020-01-02"


def test_stored_rules_keep_the_meaning_that_they_had():
    stored = json.loads(Rules().to_json()) | {"keep_tests": "false", "follow_renames": 0}
    assert Rules.from_json(json.dumps(stored)) == Rules(keep_tests=True, follow_renames=False)


def test_every_rule_is_set_by_its_option(mined, cli, monkeypatch):
    given = []
    build = labeling.build
    monkeypatch.setattr(
        labeling, "build", lambda rules, **_: given.append(rules) or build(mined.db)
    )
    for name, rule in RULES.items():
        value = another_value(rule)
        words = {True: [rule.option], False: [f"--no-{rule.option[2:]}"]}
        cli("labeling", "build", *(words[value] if type(value) is bool else [rule.option, value]))
        assert given.pop() == replace(Rules(), **{name: value})


def test_trace_reads_only_the_rules_that_its_help_shows(mined, cli):
    read = set()

    class Watched(Rules):
        def __getattribute__(self, name):
            read.add(name)
            return super().__getattribute__(name)

    rules = Watched()
    read.clear()
    assert len(labeling.trace(mined.db, rules=rules)) == 1
    shown = cli("labeling", "trace", "--help").stdout
    assert [name for name in read & RULES.keys() if RULES[name].option not in shown] == []
    assert "--window" not in shown
    assert "--release " not in shown


def test_a_rule_that_does_not_act_on_a_command_is_accepted_with_a_warning(mined, cli):
    assert Part.FIXES not in RULES["window"].affects
    done = cli("labeling", "trace", "--db", mined.db, "--window", 3)
    assert done.stdout == cli("labeling", "trace", "--db", mined.db).stdout
    assert "do not bear on this command: --window" in done.stderr
