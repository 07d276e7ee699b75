"""What every test shares. pyproject.toml blocks all sockets but loopback."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def offline(tmp_path_factory):
    """Keep child processes off the network too, and the user's cache and tokens out of tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("JIRA_", "GITHUB_", "GH_")):
                patch.delenv(name)
        patch.setenv("GIT_ALLOW_PROTOCOL", "file")
        patch.setenv("DEFECTLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("DEFECTLAB_MIRROR", str(tmp_path_factory.mktemp("mirror")))
        yield


def _folder(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def real_data():
    """The folder of published issues, oracles and datasets."""
    return _folder("DEFECTLAB_DATA")


@pytest.fixture(scope="session")
def real_repos():
    """The folder holding lucene.git, activemq.git and jackrabbit.git."""
    return _folder("DEFECTLAB_REPOS")
