"""The page of `labeling diff --html`, in a real browser that is offline."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import labeling
from labeling.trust.comparison import both_kinds
from labeling.trust.page import render

MARKUP = "<img src=x onerror=alert(1)></script><b>"


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        no_network = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=no_network)


@pytest.fixture
def visit(browser):
    page, requests, errors = browser.new_context(offline=True).new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: errors.append(dialog))
    yield lambda path: page.goto(path.as_uri()) and page
    assert (len(requests), errors) == (1, [])


def column(page, number):
    return page.locator(f"#files tbody td:nth-child({number})").all_text_contents()


def test_markup_in_a_summary_or_path_shows_as_text(story, visit):
    path = "<i>x/<script>alert(1)</script>.java"
    story.commit("Start", add=[path])
    story.release("1.0")
    story.issue(1, "1.0", summary=MARKUP)
    story.issues[0]["self"] = "https://jira.example.org/rest/api/2/issue/1"
    story.commit("P-1", edit=[path])
    story.fetch()
    story.git("config", "remote.origin.url", "https://ann:s3cret@git.example.org/team/p.git")
    labeling.write_page(story.folder / "diff.html", db=story.db)
    page = visit(story.folder / "diff.html")
    assert (column(page, 2), column(page, 6)) == ([path], [MARKUP])
    assert page.locator("img, b, i").count() == 0
    assert [link.get_attribute("href") for link in page.locator("a").all()] == [
        "https://jira.example.org/browse/P-1",
        f"https://git.example.org/team/p/commit/{story.hash(2)}",
    ]


def test_bar_of_a_cause_lists_its_files(every_cause, visit, cli, tmp_path):
    cli("labeling", "diff", "--db", every_cause.db, "--html", tmp_path / "diff.html")
    page = visit(tmp_path / "diff.html")
    assert len(column(page, 2)) == 11
    page.click('[data-cause="no keyword"]')
    assert column(page, 2) == ["no_keyword.java"]


def test_fifty_thousand_files_sort_and_filter(every_cause, visit, tmp_path):
    sides = both_kinds(None)
    counts = labeling.compare(*sides, every_cause.db).to_dict("records")
    files = [
        [0, f"F{n}.java", "clean", "no keyword", f"P-{n}", "", "Simulated", "0" * 40]
        for n in range(50_000)
    ]
    (tmp_path / "big.html").write_text(render(counts, files, {"P": ""}, *sides), encoding="utf-8")
    page = visit(tmp_path / "big.html")
    assert page.text_content("#shown") == "1–100 of 50000"
    page.click("#next")
    assert column(page, 2)[0] == "F100.java"
    page.click("text=Path")
    page.click("text=Path")
    assert column(page, 2)[:2] == ["F49999.java", "F49998.java"]
    page.fill("#text", "f31415")
    assert column(page, 5) == ["P-31415"]
