"""The page of `labeling diff --html`, in a real browser that is offline."""

import csv
from pathlib import Path

import pytest

import labeling
from labeling.trust.comparison import both_kinds, comparisons
from labeling.trust.page import write

MARKUP = "<img src=x onerror=alert(1)></script><b>"


@pytest.fixture
def visit(browser):
    page, requests, errors = browser.new_context(offline=True).new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: errors.append(dialog))
    yield lambda path, view="": page.goto(path.as_uri() + view) and page
    assert (len(set(requests)), errors) == (1, [])


@pytest.fixture(scope="module")
def causes_page(every_cause, cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "diff.html"
    cli("labeling", "diff", "--db", every_cause.db, "--html", path)
    return path


def column(page, number):
    return page.locator(f".file td:nth-child({number})").all_text_contents()


def test_markup_in_a_summary_or_path_shows_as_text(story, visit):
    path = "<i>x/<script>alert(1)</script>.java"
    story.commit("Start", add=[path])
    story.release("1.0")
    story.issue(1, "1.0", summary=MARKUP)
    story.issues[0]["self"] = "https://jira.example.org/rest/api/2/issue/1"
    story.commit(f"P-1 {MARKUP}", edit=[path])
    story.fetch()
    story.git("config", "remote.origin.url", "https://ann:s3cret@git.example.org/team/p.git")
    labeling.write_page(story.folder / "diff.html", db=story.db)
    page = visit(story.folder / "diff.html")
    assert (column(page, 2), column(page, 6)) == ([path], [MARKUP])
    page.click(".file button")
    assert page.locator("img, b, i").count() == 0
    assert [link.get_attribute("href") for link in page.locator(".file a").all()] == [
        "https://jira.example.org/browse/P-1",
        f"https://git.example.org/team/p/commit/{story.hash(2)}",
    ]


def test_every_commit_behind_a_row_shows_and_unmined_issues_are_linked(story, visit):
    story.commit("Start", add=["A.java"])
    story.release("1.0")
    story.issue(1, "1.0", kind="Task", summary="Tidy up")
    story.issues[0]["self"] = "https://jira.example.org/rest/api/2/issue/1"
    story.issue(2)
    story.commit("Fix P-404\n\nThe reason.", edit=["A.java"])
    story.commit("Fix P-1", edit=["A.java"])
    story.fetch()
    labeling.write_page(story.folder / "diff.html", db=story.db)
    page = visit(story.folder / "diff.html")
    page.click("text=2 commits")
    task, unmined = page.locator(".marks li").all_inner_texts()
    assert "the issue is not a bug" in task and "P-1 (Task; affects: 1.0) Tidy up" in task
    assert "P-404 (not mined)" in unmined and "Fix P-404\n\nThe reason." in unmined
    assert page.get_attribute("a:text('P-404')", "href") == "https://jira.example.org/browse/P-404"
    page.fill("#text", "the reason")
    assert column(page, 2) == ["A.java"]


def test_the_view_is_kept_in_the_address_and_through_back(causes_page, every_cause, visit):
    files = labeling.diff_files(every_cause.db).groupby("defective_in")["path"].agg(list)
    page = visit(causes_page)
    everything = column(page, 2)
    assert sorted(everything) == sorted(files.sum())
    page.select_option("#side", label="Defective in heuristic only")
    assert column(page, 2) == files["heuristic"]
    page.click('.causes [data-cause="no keyword"]')
    page.locator("#text").press_sequentially("guard")
    page.click(".file button")
    page.reload()
    assert (column(page, 2), page.locator(".marks").count()) == (["no_keyword.java"], 1)
    for shown in (["no_keyword.java"], files["heuristic"], everything):
        page.go_back()
        assert (page.input_value("#text"), column(page, 2)) == ("", shown)


def test_the_page_compares_traced_labels_too(every_cause, visit, cli, tmp_path):
    labels, path = "affected,traced", tmp_path / "diff.html"
    cli("labeling", "diff", "--db", every_cause.db, "--labels", labels, "--html", path)
    listed = labeling.diff_files(every_cause.db, labels=labels)
    page = visit(path)
    assert "traced" in column(page, 3)
    assert (column(page, 2), column(page, 4)) == (listed["path"].tolist(), listed["cause"].tolist())


def test_a_mangled_address_shows_everything(causes_page, every_cause, visit):
    page = visit(causes_page, "#side=x&cause=<b>&page=-3&sort=marks&open=z&release=9")
    assert len(column(page, 2)) == len(labeling.diff_files(every_cause.db))


def test_the_download_holds_the_view_as_diff_files_lists_it(story, visit):
    story.commit("Start", add=["=A.java", "B.java"])
    story.release("1.0")
    story.issue(1, "1.0", summary='=HYPERLINK("x"), é')
    story.issue(2, "1.0", kind="Task")
    story.commit("P-1", edit=["=A.java"])
    story.commit("Fix P-2", edit=["B.java"])
    story.fetch()
    labeling.write_page(story.folder / "diff.html", db=story.db)
    page = visit(story.folder / "diff.html", "#side=clean")
    with page.expect_download() as download:
        page.click("#download")
    [row] = csv.DictReader(Path(download.value.path()).read_text("utf-8").splitlines())
    listed = labeling.diff_files(story.db).iloc[0].to_dict()
    assert {name: row[name] for name in listed} == listed | {"path": "'=A.java"}
    assert row["summary"] == """'=HYPERLINK("x"), é"""


@pytest.mark.parametrize(("media", "width"), [("screen", 400), ("screen", 1000), ("print", 700)])
def test_nothing_is_wider_than_the_screen_or_the_paper(causes_page, visit, media, width):
    page = visit(causes_page, "#open=0")
    page.emulate_media(media=media)
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.is_visible("#download") == (media == "screen")


def test_fifty_thousand_files_sort_filter_and_print(every_cause, visit, tmp_path):
    [one] = comparisons([both_kinds(None)], every_cause.db, None, ())
    files = [one.disagreements[0]._replace(path=f"F{n}.java") for n in range(50_000)]
    write(tmp_path / "big.html", [one._replace(disagreements=files, files=60_000)])
    page = visit(tmp_path / "big.html")
    assert page.text_content("#shown") == "1–100 of 50000"
    page.click("#next")
    assert column(page, 2)[0] == "F100.java"
    page.click("text=Path")
    page.click("text=Path")
    assert column(page, 2)[:2] == ["F49999.java", "F49998.java"]
    page.fill("#text", "f314")
    assert page.text_content("#shown") == "1–100 of 111"
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(column(page, 2)) == 111


def test_the_page_replaces_neither_the_database_nor_an_export(every_cause, cli):
    for path in (every_cause.db, every_cause.issues_file):
        before = path.read_bytes()
        result = cli("labeling", "diff", "--db", every_cause.db, "--html", path)
        assert (result.exit_code, path.read_bytes()) == (1, before)
