"""The page of `labeling diff --html`, in a real browser that is offline."""

import csv
from pathlib import Path

import pytest

import labeling
from fixtures.story import Story
from labeling.trust.comparison import comparisons, pairs_of
from labeling.trust.page import write

MARKUP = "<img src=x onerror=alert(1)></script><b>"


@pytest.fixture(scope="module")
def causes_page(every_cause, cli, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "diff.html"
    cli("labeling", "diff", "--db", every_cause.db, "--html", path)
    return path


@pytest.fixture(scope="module")
def traced(tmp_path_factory, cli):
    """Commit 2 brings a bug that 1.0 and 1.1 hold, but whose report lists only 1.1."""
    story = Story(tmp_path_factory.mktemp("traced"))
    code = "class Cart {{\n int total() {{\n  return {};\n }}\n}}\n"
    story.commit("Start", {"Cart.java": code.format("sum")}, add=["A.java", "B.java"])
    story.commit("Round totals", {"Cart.java": code.format("floor(sum); // ask bo@corp.example")})
    story.release("1.0")
    story.commit("Tidy", edit=["A.java"])
    story.release("1.1")
    story.issue(1, "1.1", summary="Totals are low, says bo@corp.example")
    message = "Fix P-1\n\nSigned-off-by: Bo Lind <bo@corp.example>"
    story.commit(message, {"Cart.java": code.format("round(sum)")})
    story.fetch()
    story.page = story.folder / "diff.html"
    cli("labeling", "diff", "--db", story.db, "--labels", "affected,traced", "--html", story.page)
    return story


def downloaded(page):
    with page.expect_download() as download:
        page.click("#download")
    return list(csv.DictReader(Path(download.value.path()).read_text("utf-8").splitlines()))


def is_on_screen(locator):
    return 0 <= locator.bounding_box()["y"] < 720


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
    page.click('#causes [data-cause="no keyword"]')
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


def test_a_traced_row_and_its_download_say_what_explain_prints(traced, visit, cli, width):
    asked = "Cart.java", "--release", "1.0", "--labels", "traced", "--db", traced.db
    printed = cli("labeling", "explain", *asked).stdout.replace("bo@corp.example", "someone")
    lines = [line[13:] for line in printed.splitlines() if line.startswith("  ")]
    assert len(lines) >= 6

    page = visit(traced.page, width=width)
    assert page.text_content("[data-column=commit]") == "Fix"
    assert column(page, 5) == ["P-1affects: 1.1"]
    assert traced.hash(4)[:10] in column(page, 7)[0]
    assert traced.hash(2)[:10] in page.inner_text(".inducing")
    assert page.inner_text(".inducing .note:last-child") in lines
    page.tap(".file button")
    assert page.locator(".marks dd").all_inner_texts()[: len(lines)] == lines
    [row] = downloaded(page)
    assert (row["inducing_commit"], row["inducing_subject"]) == (traced.hash(2), "Round totals")
    assert row["affects"] == "1.1" and all(line in row["explanation"] for line in lines)


def test_the_page_names_nobody_in_messages_summaries_or_code(traced):
    text = traced.page.read_text("utf-8")
    assert "Signed-off-by" in text and "floor(sum)" in text
    assert "corp.example" not in text and "Lind" not in text


def test_the_first_screen_says_what_the_labelings_are(traced, visit, width):
    page = visit(traced.page, width=width)
    assert page.locator("#labelings dt").all_inner_texts() == ["affected", "traced"]
    meaning = page.locator("#labelings dd").last
    assert "brought the bug" in meaning.inner_text() and is_on_screen(meaning)


def test_a_shared_address_opens_at_its_rows(causes_page, visit, width):
    page = visit(causes_page, "#release=P+1.0&cause=no+keyword", width)
    assert column(page, 2) == ["no_keyword.java"] and is_on_screen(page.locator(".file"))
    assert is_on_screen(visit(causes_page, "#open=10", width).locator(".marks"))
    assert is_on_screen(visit(causes_page, "", width).locator("h1"))


def test_an_address_with_an_unknown_release_says_so(causes_page, visit, width):
    page = visit(causes_page, "#release=P+7.0", width)
    assert "no release “P 7.0”" in page.inner_text("#unknown")
    assert is_on_screen(page.locator("#unknown"))
    page.select_option("#release", "P 1.0")
    assert not page.is_visible("#unknown")


@pytest.mark.parametrize("keys", [["Tab", "Enter"], ["Tab"] * 9])
def test_the_filters_are_a_few_keys_away(causes_page, visit, width, keys):
    page = visit(causes_page, width=width)
    for key in keys:
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.id") == "text"


def test_the_releases_can_be_sorted(traced, visit, width):
    page = visit(traced.page, width=width)
    for button, first in (("release", "P 1.1"), ("noise_level", "P 1.0"), ("noise_level", "P 1.1")):
        page.click(f"[data-order={button}]")
        assert page.locator("#releases tbody th button").first.inner_text() == first


def test_each_cause_is_told_by_words_and_numbers(causes_page, every_cause, visit, width):
    counts = labeling.diff_files(every_cause.db)["cause"].value_counts().to_dict()
    page = visit(causes_page, width=width)
    rows = [text.split("\t") for text in page.locator("#causes tbody tr").all_inner_texts()]
    assert {row[0].strip(): int(row[1]) + int(row[2]) for row in rows} == counts
    cells = page.locator("#releases td.whole").all()
    by_cause = {cell.get_attribute("data-label"): int(cell.inner_text()) for cell in cells}
    assert by_cause.pop("other causes") + sum(by_cause.values()) == sum(counts.values())
    assert by_cause.items() <= counts.items()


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
    [row] = downloaded(page)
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
    [one] = comparisons(pairs_of((), None, every_cause.db, None), every_cause.db, None, ())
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
