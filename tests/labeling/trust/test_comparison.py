import json
import sqlite3
from contextlib import closing
from dataclasses import fields, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import labeling
from labeling import Cause, Labeling, Rules
from labeling.judging.rules import CHOICES
from miner.common.errors import InputError


@pytest.mark.parametrize("seed", [1, 2])
def test_labels_are_the_planted_ones(mine_simulated, seed):
    planted, db = mine_simulated(seed=seed)
    found = labeling.export(db)[["release", "path", "heuristic_bugs", "affected_bugs"]]
    assert list(found.itertuples(index=False, name=None)) == planted.labels()

    labeling.import_oracle(planted.oracle_file, db)
    true = labeling.export(db, rules=Rules(types="true")).query("affected_bugs > 0")
    assert (
        true.set_index(["release", "path"])["affected_bugs"].to_dict() == planted.true_affected_bugs
    )


def test_each_disagreement_has_its_planted_cause(every_cause):
    files = labeling.diff_files(every_cause.db, rules=Rules(require_key=False))
    assert len(files) == 12
    for row in files.itertuples():
        assert row.cause == Cause[row.path.removesuffix(".java").upper()].value


def test_counts_and_rates_as_the_filter_paper_defines_them(every_cause):
    [row] = labeling.diff(every_cause.db).loc[:, "files":"incomplete"].to_dict("records")
    assert row == {
        "files": 15,
        "bugs": 3,
        "heuristic": 9,
        "affected": 4,
        "both": 1,
        "heuristic_only": 8,
        "affected_only": 3,
        "neither": 3,
        "noise_level": 11 / 15,
        "p_to_n": 3 / 4,
        "n_to_p": 8 / 11,
        "ir": 11 / 4,
        "nir": 6 / 9,
        "incomplete": False,
    }


def test_published_rules_against_ours(every_cause, caplog):
    sides = Labeling("affected", Rules.preset("yatish")), Labeling("affected")
    files = labeling.compare_files(*sides, every_cause.db)
    assert dict(zip(files["path"], files["cause"], strict=True)) == {
        "in_release.java": "the release already contains the fix",
        "old/Cart.java": "the file was renamed",
    }
    assert "only one of the two labels them: 1" in caplog.text


labelings = st.builds(
    Labeling,
    st.sampled_from(["heuristic", "affected", "traced"]),
    st.builds(
        Rules,
        window=st.sampled_from([1, 6, 12]),
        known_by=st.sampled_from(["", "2020-01-10"]),
        estimate=st.sampled_from(["none", "newest", "proportion"]),
        **{
            n: st.sampled_from(CHOICES[n])
            for n in ("match", "window_start", "affected", "commits", "fixes_by")
        },
        **dict.fromkeys(
            [f.name for f in fields(Rules) if f.name.startswith(("require", "count", "follow"))],
            st.booleans(),
        ),
    ),
)


@settings(max_examples=25)
@given(labelings, labelings)
def test_causes_add_up_between_any_two_labelings(every_cause, noisy, clean):
    [row] = labeling.compare(noisy, clean, every_cause.db).to_dict("records")
    one, other = (set(every_cause.defective("1.0", s.kind, s.rules)) for s in (noisy, clean))
    assert (row["noisy_only"], row["clean_only"]) == (len(one - other), len(other - one))
    assert sum(row[cause.column] for cause in Cause) == len(one ^ other)


@pytest.fixture
def fixed(story):
    story.commit("Start", add=["A.java", "B.java"])
    story.release("1.0")
    story.issue(1, "1.0")
    story.commit("Fix P-1", edit=["A.java"], day=220)
    story.fetch()
    return story


def test_labels_are_stored_with_their_rules_and_reasons(fixed, rows):
    labeling.build(fixed.db, rules=Rules(window=12), name="year")
    [(name, rules)] = rows(fixed.db, "select name, rules from labelings")
    assert (name, json.loads(rules)["window"]) == ("year", 12)
    assert rows(fixed.db, "select kind, path, issue_key, commit_hash from labels") == [
        (kind, "A.java", "P-1", fixed.hash(2)) for kind in ("affected", "heuristic")
    ]
    assert labeling.stored_rules("year", fixed.db) == Rules(window=12)
    with pytest.raises(InputError, match="belongs to other rules"):
        labeling.build(fixed.db, rules=Rules(window=12), name="default")


def test_changing_a_rule_needs_no_repository(fixed):
    fixed.repo.rename(fixed.folder / "gone")
    assert fixed.defective("1.0", "heuristic") == {}
    assert fixed.defective("1.0", "heuristic", Rules(window=12)) == {"A.java": 1}
    assert labeling.explain("A.java", "1.0", fixed.db)["defective"].tolist() == [False, True]


def test_stale_labels_are_never_shown(fixed, rows):
    assert fixed.defective("1.0") == {"A.java": 1}
    fixed.commit("P-1, the rest", edit=["B.java"])
    fixed.fetch()
    assert rows(fixed.db, "select * from labels") == []
    assert fixed.defective("1.0") == {"A.java": 1, "B.java": 1}


def test_labels_from_true_types_follow_the_oracle(fixed, cli):
    true = replace(Rules(), types="true")
    with pytest.raises(InputError, match="labeling oracle"):
        fixed.defective("1.0", rules=true)
    for verdict, expected in (("BUG", {"A.java": 1}), ("RFE", {})):
        (fixed.folder / "types.csv").write_text(f"ID,CLASSIFIED\nP-1,{verdict}\n")
        labeling.import_oracle(fixed.folder / "types.csv", fixed.db)
        assert fixed.defective("1.0", rules=true) == expected
    assert "the issue is not a bug" in cli("labeling", "diff", "--oracle", "--db", fixed.db).stdout


def test_labels_of_another_version_of_ours_are_rebuilt(fixed):
    labeling.build(fixed.db)
    with closing(sqlite3.connect(fixed.db)) as db:
        db.executescript("update labelings set built_by = '0'; update labels set path = 'B.java'")
    assert fixed.defective("1.0") == {"A.java": 1}


def test_replacing_an_oracle_file_restores_the_verdicts_that_it_outranked(fixed, rows):
    sheet = fixed.folder / "types.csv"
    sheet.write_text("key,verdict\nP-1,bug\n")
    labeling.import_verdicts(sheet, fixed.db, rater="ana")
    for key in ("P-1", "P-2"):
        sheet.write_text(f"key,verdict\n{key},task\n")
        labeling.import_oracle(sheet, fixed.db, replace=True)
    assert rows(fixed.db, "select issue_key, is_bug from oracle") == [("P-1", 1), ("P-2", 0)]
