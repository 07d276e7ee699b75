from benchmarks.code_metrics import MUST_BE_EQUAL, agreement


def test_a_release_that_did_not_shape_the_definitions(real_data, real_repos):
    found = agreement("lucene-2.3.0", real_data, real_repos)
    assert found["unparsed"].max() == 0
    assert found["equal"][list(MUST_BE_EQUAL)].min() >= 0.98
    assert (found["spearman"] >= 0.95).sum() >= 35
