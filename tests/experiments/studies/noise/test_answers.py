"""What `noise-impact` and `filters` claim, on simulated data whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from imblearn.under_sampling import RandomUnderSampler
from sklearn.dummy import DummyClassifier

from experiments.studies.noise import filtering, impact
from experiments.studies.noise.compare import compare
from tests.experiments.samples import simulated
from tests.experiments.studies.noise.test_compare import table


def projects(count, releases=1):
    datasets = []
    for project in range(count):
        for release in range(releases):
            dataset = replace(
                simulated(200, project * 9 + release, str(release)), project=f"p{project}"
            )
            datasets.append(dataset.following(datasets[-1]) if release else dataset)
    return datasets


@pytest.mark.parametrize("validation", ["cross-validation", "next-release", "cross-project"])
def test_a_planted_cost_is_found_and_every_release_has_an_interval(findings, validation):
    found = findings(impact.STUDY, projects(2, releases=3), "DT", validation=validation)
    assert "clearly gives worse models" in found.answer
    releases = next(section.table for section in found.sections if section.name == "releases")
    assert (releases["low"] < releases["loss"]).all() and found.summary["p"].isna().all()


def test_equal_labelings_claim_nothing(findings):
    datasets = [replace(dataset, noisy=dataset.clean) for dataset in projects(6)]
    found = findings(impact.STUDY, datasets, "NB,DT", controls=True)
    assert "no clear cost" in found.answer and not found.summary["clear"].any()


@pytest.mark.parametrize(("count", "releases"), [(1, 3), (9, 3)])
def test_at_most_7_of_100_runs_without_an_effect_claim_one(count, releases):
    """Scores vary by fold. Among many projects, each also has an effect of its own, of any sign."""
    claims = 0
    for seed in range(100):
        random, shape = np.random.default_rng(seed), (count * releases, 2, 5)
        own = random.normal(0, 0.1 * (count > 1), count).repeat(releases)[:, None, None]
        first, second = (table(random.normal(mean, 0.05, shape), releases) for mean in (own, 0))
        claims += compare(first, second, "classifier").table.query("metric == 'mcc'")["clear"].any()
    assert claims <= 7


def test_a_users_model_and_filter_are_ranked_among_the_others(findings):
    found = findings(impact.STUDY, projects(1), models={"constant": DummyClassifier()})
    assert "your constant ranks 3 of 3 (MCC 0.000)" in found.answer
    found = findings(filtering.STUDY, projects(1), filters={"mine": RandomUnderSampler()})
    gains = found.summary.query("metric == 'mcc'").set_index("filter")["delta"]
    assert f"Your mine ranks {(gains >= gains['mine']).sum()} of 3" in found.answer


def test_a_users_own_can_run_alone_with_the_controls(findings):
    own = {"models": {"constant": DummyClassifier()}, "filters": {"mine": RandomUnderSampler()}}
    for study in (impact.STUDY, filtering.STUDY):
        found = findings(study, projects(1), "none", controls=True, **own)
        assert len(found.summary) == 2 and not found.summary["clear"].any()
        assert "ranks 1 of 1" in found.answer
