import pytest
from hypothesis import given
from hypothesis import strategies as st

from miner.versions.names import parse


@pytest.mark.parametrize(
    ("version", "name"),
    [("2.3", "lucene_2_3_0"), ("1.9", "lucene_1_9_final"), ("1.6-beta-1", "GROOVY_1_6_BETA_1"),
     ("4.3 Final", "rel/v4.3"), ("4.0 RC2", "activemq-4.0-RC2"), ("1.2", "log4j-1.2"),
     ("1.3.0-beta1", "wicket-1.3.0-incubating-beta-1"), ("v2.0", "2-0-0"), ("Release 5", "r5.0"),
     ("1.7.0.preview1", "1.7.0.preview1"), ("10.5.1.1", "10.5.1.1"), ("3.1", "v3.1.0.RELEASE"),
     ("1.0", "v1.0.0+build.5"), ("1.2-rc1", "v1.2.0-rc.1+k3s1"), ("3.2", "gtk+-3.2")],
)  # fmt: skip
def test_any_prefix_and_separator(version, name):
    assert parse(version)[1] == parse(name)[1]


@given(
    st.lists(st.integers(0, 30), min_size=2, max_size=4),
    st.sampled_from("._-"),
    st.sampled_from(["", "v", "rel/app-", "APP_"]),
)
def test_spelling_does_not_change_a_version(numbers, separator, prefix):
    plain = ".".join(map(str, numbers))
    assert parse(prefix + plain.replace(".", separator))[1] == parse(f"{plain}.0")[1]
