"""What every test shares. pyproject.toml blocks all sockets but loopback."""

import os
import shutil
import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest
import zstandard
from click.testing import CliRunner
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


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        no_network = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=no_network)


@pytest.fixture(params=[1280, 400])
def width(request):
    """Of a desktop's window, and of a phone."""
    return request.param


@pytest.fixture
def visit(browser):
    """Open a page offline. It may load nothing, raise nothing, and be no wider than the window."""
    requests, errors = set(), []
    with browser.new_context(offline=True, has_touch=True) as context:
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.on("request", lambda request: requests.add(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: errors.append(dialog))

        def open_page(path, view="", width=1280):
            page.set_viewport_size({"width": width, "height": 720})
            page.goto("about:blank")
            page.goto(path.as_uri() + view)
            return page

        yield open_page
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert (len(requests), errors) == (1, [])


@pytest.fixture
def story(tmp_path):
    from fixtures.story import Story

    return Story(tmp_path)


@pytest.fixture(scope="session")
def rows():
    """Run a query on a database file."""

    def run(db, sql, *parameters):
        with closing(sqlite3.connect(db)) as connection:
            return connection.execute(sql, parameters).fetchall()

    return run


def _unframed(patches, frames):
    """Which patches share a frame depends on the fetches that read them. No byte may be unused."""
    frames = {(project, frame): zstandard.decompress(packed) for project, frame, packed in frames}
    assert sum(map(len, frames.values())) == sum(patch[-1] or 0 for patch in patches)
    return [
        (project, blob, old_blob, hunks or frames[project, frame][start : start + size])
        for project, blob, old_blob, hunks, frame, start, size in patches
    ]


@pytest.fixture(scope="session")
def dump(rows):
    """Every row of a database, by table."""

    def read(db):
        names = rows(db, "select name from sqlite_master where type = 'table'")
        tables = [name for (name,) in names if name != "_sqlite_migrations"]
        found = {table: sorted(rows(db, f"select * from {table}"), key=repr) for table in tables}
        if "patch_frames" in found:
            found["patches"] = _unframed(found["patches"], found.pop("patch_frames"))
        return found

    return read


@pytest.fixture(scope="session")
def cli():
    """Run one of the three commands in this process. A traceback fails the test."""

    def run(program, *arguments):
        main = import_module(f"{program}.cli").main
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def mine_simulated(tmp_path_factory):
    """Simulate a project and mine it. Gives the project and its database."""
    import miner
    from fixtures.simulation import KEY, simulate

    def mine(**shape):
        folder = tmp_path_factory.mktemp("simulated")
        project, db = simulate(folder, **shape), folder / "defects.db"
        miner.fetch(KEY, db, repo=project.repo, issues=project.issues_file, metrics="process")
        return project, db

    return mine
