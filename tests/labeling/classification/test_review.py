import io
import math
import shutil

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import binomtest, hypergeom

import miner
from labeling.classification.agreement import combine, estimate_rate
from labeling.classification.review import import_verdicts, review_sheet, review_status
from labeling.classification.truth import import_oracle, issue_types
from labeling.cli.oracle import review
from miner.common.errors import InputError
from miner.common.options import Program
from miner.common.output import to_csv


@pytest.fixture(scope="module")
def mined(mine_simulated):
    return mine_simulated(commits=130, issues=120, files=10, releases=1)


@pytest.fixture
def db(mined, tmp_path):
    return shutil.copy(mined[1], tmp_path / "copy.db")


@pytest.fixture
def rate(db, tmp_path):
    def rate(rater, verdicts):
        sheet = pd.DataFrame(verdicts.items(), columns=["key", "verdict"])
        (tmp_path / "sheet.csv").write_text(to_csv(sheet), encoding="utf-8")
        import_verdicts(tmp_path / "sheet.csv", db, rater=rater)
        return issue_types(db).set_index("key")["true_bug"].dropna().to_dict()

    return rate


def command(db, *arguments):
    line = ["review", *map(str, arguments), "--db", str(db)]
    result = CliRunner().invoke(Program(commands=[review]), line, catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def table(db, *arguments):
    return pd.read_csv(io.StringIO(command(db, *arguments, "--format", "csv")))


def test_the_sheet_is_seeded_stratified_and_blind(db):
    sheet, issues = review_sheet(db, size=40), issue_types(db).set_index("key")
    assert list(sheet) == ["key", "summary", "url", "verdict"]
    bugs = issues.loc[sheet["key"], "reported_bug"].to_numpy()
    assert bugs.sum() == 20
    assert 10 < (bugs[1:] != bugs[:-1]).sum() < 30  # neither sorted nor alternating
    assert issues.loc[sheet["key"], "fixed"].all()
    assert sheet.equals(review_sheet(db, size=40))
    assert set(sheet["key"]) < set(review_sheet(db, size=60)["key"])
    assert set(sheet["key"]) != set(review_sheet(db, size=40, seed=1)["key"])


def test_a_review_of_everything_gives_the_planted_rate_exactly(mined, db, tmp_path):
    truth = mined[0].true_types
    sheet = pd.read_csv(io.StringIO(command(db, "export", "--size", 999)))
    sheet.assign(verdict=sheet["key"].map(truth)).to_csv(tmp_path / "ana.csv", index=False)
    command(db, "import", tmp_path / "ana.csv", "--rater", "Ana")
    planted = np.mean(
        [
            (issue["fields"]["issuetype"]["name"] == "Bug") != (truth[issue["key"]] == "Bug")
            for issue in mined[0].issues
            if (issue["fields"]["resolution"] or {}).get("name") == "Fixed"
        ]
    )
    overall = table(db, "status").iloc[-1]
    assert overall[["rate", "low", "high"]].tolist() == pytest.approx([planted] * 3)
    assert table(db, "agreement").empty
    assert table(db, "disagreements").empty


def test_a_disputed_issue_leaves_the_oracle_until_it_is_settled(db, rate, caplog):
    assert rate("ana", {"SIM-1": "bug", "SIM-2": "bug", "SIM-3": "task"})["SIM-2"]
    agreed = rate("ben", {"SIM-1": "Bug", "SIM-2": "non-bug", "SIM-3": "rfe"})
    assert agreed == {"SIM-1": True, "SIM-3": False}
    assert "stay out of the oracle: 1 (SIM-2)" in caplog.text
    disputed = table(db, "disagreements")
    assert disputed[["key", "bug_for", "non_bug_for"]].to_numpy().tolist() == [
        ["SIM-2", "ana", "ben"]
    ]
    assert rate("Consensus", {"SIM-2": "task"}) == agreed | {"SIM-2": False}
    assert table(db, "disagreements").empty
    assert table(db, "agreement")["kappa"].tolist() == pytest.approx([0.4])


def test_issues_picked_by_hand_do_not_bias_the_estimate(db, rate, caplog):
    drawn = set(review_sheet(db, size=10)["key"])
    issues = issue_types(db).set_index("key")
    honest = {
        k: "bug" if bug == (k in drawn) else "task" for k, bug in issues["reported_bug"].items()
    }
    rate("ana", honest)
    assert review_status(db).iloc[-1][["rated", "rate"]].tolist() == [10, 0]
    assert "not in the estimate: 110" in caplog.text


def test_an_unrated_sample_gives_no_rate(db):
    with pytest.raises(InputError, match="review export"):
        review_status(db)
    review_sheet(db, size=10)
    assert review_status(db)["rate"].isna().all()


def test_a_typing_error_or_a_missing_name_stores_nothing(db, rate):
    with pytest.raises(InputError, match="line 3"):
        rate("ana", {"SIM-1": "bug", "SIM-2": "imprvement"})
    with pytest.raises(InputError, match="--rater"):
        rate(None, {"SIM-1": "bug"})
    assert issue_types(db)["true_bug"].isna().all()


def test_one_sheet_can_hold_several_raters(db, tmp_path):
    (sheet := tmp_path / "all.csv").write_text("key,rater,verdict\nSIM-1,ana,bug\nSIM-1,ben,task\n")
    assert import_verdicts(sheet, db)["rater"].tolist() == ["ana", "ben"]
    sheet.write_text("key,rater,verdict\nSIM-1,ana,bug\nSIM-1,Ana,task\n")
    with pytest.raises(InputError, match="conflicting"):
        import_verdicts(sheet, db)


def test_a_review_never_erases_an_imported_type(db, rate, tmp_path, caplog):
    (tmp_path / "oracle.csv").write_text("key,type\nSIM-1,Bug\n")
    import_oracle(tmp_path / "oracle.csv", db)
    assert rate("ana", {"SIM-1": "task"}) == {"SIM-1": True}
    assert "conflict with an imported oracle" in caplog.text


def test_kappa_is_undefined_when_there_was_only_one_answer(db, rate):
    for rater in ("ana", "ben"):
        rate(rater, {"SIM-1": "bug", "SIM-2": "bug"})
    assert math.isnan(table(db, "agreement")["kappa"][0])


@pytest.mark.parametrize("wrong", [0, 7, 40])
def test_the_interval_for_a_huge_project_is_clopper_and_pearsons(wrong):
    expected = binomtest(wrong, 40).proportion_ci()
    assert estimate_rate(np.arange(40) < wrong, 10**5)[1:] == pytest.approx(expected, abs=1e-3)


def test_a_disputed_issue_widens_the_interval_both_ways():
    right, disputed, wrong = (estimate_rate([1, 0, 0, vote], 50) for vote in (0, 0.5, 1))
    assert disputed == (0.375, right.low, wrong.high)


def test_the_overall_interval_covers_the_truth():
    sizes, wrong, drawn = (300, 900), (90, 18), 25
    estimates = [[estimate_rate(np.arange(drawn) < k, n) for k in range(drawn + 1)] for n in sizes]
    chances = [
        hypergeom.pmf(range(drawn + 1), n, k, drawn) for n, k in zip(sizes, wrong, strict=True)
    ]
    covered = mean = 0
    for i, j in np.ndindex(drawn + 1, drawn + 1):
        overall = combine([estimates[0][i], estimates[1][j]], sizes)
        covered += chances[0][i] * chances[1][j] * (overall.low <= 0.09 <= overall.high)
        mean += chances[0][i] * chances[1][j] * overall.rate
    assert covered >= 0.95
    assert mean == pytest.approx(0.09)


def test_a_sample_whose_issues_are_set_aside_is_said_to_be_kept(db):
    review_sheet(db, size=4)
    miner.fetch("SIM", db, issues="none")
    with pytest.raises(InputError, match="are kept, but the last fetch brought none"):
        review_status(db)
