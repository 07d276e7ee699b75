import lzma
import re
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import pytest

import experiments
from miner.common.errors import InputError
from tests.experiments.samples import simulated, write

NAME = "<b>&$x_$"
STUDIES = ["noise-profile", "noise-impact", "filters", "randomness", "mislabel-impact"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write(replace(simulated(), project=NAME), tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module")
def out(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("out")
    quick = {"baselines": "NB,LR,IPF,ENN", "bootstraps": 2, "permutations": 1, "backend": "sklearn"}
    experiments.run(STUDIES, data=data, out=folder, controls=True, jobs=1, **quick)
    return folder


@pytest.fixture(scope="module")
def lone(tmp_path_factory):
    """The report of every study on one project, redrawn from a stored run."""
    folder = tmp_path_factory.mktemp("lone")
    stored = Path(__file__).parents[2] / "formats/2/runs.sql.xz"
    with closing(sqlite3.connect(folder / "runs.db")) as db:
        db.executescript(lzma.decompress(stored.read_bytes()).decode())
    experiments.report(folder)
    return folder


@pytest.fixture
def page(visit, out):
    return visit(out / "report.html")


def answer(page, study):
    return page.inner_text(f"#answers li:has([href='#{study}'])")


def test_the_first_screen_answers_each_question_with_its_tables_numbers(page, out):
    answers = page.locator("#answers")
    box = answers.bounding_box()
    assert answers.locator("li").count() == len(STUDIES) and box["y"] + box["height"] < 720
    for name, word, row in (("noise-impact/table-2", "loss", -1), ("filters/table-3", "gain", 0)):
        mcc = pd.read_csv(out / f"{name}.csv").query("metric == 'MCC'")
        assert f"{mcc[word].iloc[row]:.3f}".replace("-", "−") in answers.inner_text()


def test_figures_and_tables_are_numbered_once_and_every_file_is_linked(page, out):
    numbers = page.locator("figcaption strong").all_inner_texts()
    for kind, tag in (("Figure", "img"), ("Table", "table")):
        expected = [f"{kind} {n + 1}." for n in range(page.locator(tag).count())]
        assert [number for number in numbers if kind in number] == expected
    addresses = "all => all.map(link => link.getAttribute('href'))"
    links = set(map(unquote, page.locator("a:not([download])").evaluate_all(addresses)))
    assert all(page.locator(link).count() == 1 for link in links if link.startswith("#"))
    files = {path.relative_to(out).as_posix() for path in out.glob("*/*")} | {"manifest.json"}
    assert {link for link in links if not link.startswith("#")} == files


def test_names_stay_text_terms_are_explained_and_nothing_is_fetched(page):
    text, terms = page.inner_text("body"), page.inner_text("#terms")
    assert NAME in text and not page.locator("b").count()
    assert not re.search(r"\b(nan|None|delta)\b", text)
    assert "Matthews" in terms and "traced" not in terms
    assert "SEKE 2020" in text and "ICSE 2015" in text
    assert all(
        image.get_attribute("src").startswith("data:") for image in page.locator("img").all()
    )


def test_each_method_that_an_answer_or_table_names_is_explained(visit, lone, width):
    page = visit(lone / "report.html", width=width)
    for study, column in (("noise-impact", "classifier"), ("filters", "filter")):
        names = set(pd.read_csv(lone / study / "summary.csv")[column])
        assert set(page.locator(f"#{study} dt").all_inner_texts()) == names
    remedies = set(pd.read_csv(lone / "remedies/recovery.csv")["method"])
    assert "ours" in remedies and remedies <= set(page.locator("#remedies dt").all_inner_texts())
    first = pd.read_csv(lone / "filters/table-3.csv")["filter"][0]
    assert f"{first}: " in answer(page, "filters")
    best = re.search("best remedy is “(.+?)”", answer(page, "remedies"))[1]
    assert f"({best}: " in answer(page, "remedies")


def test_one_project_has_a_preset_filter_and_no_others_to_choose_on(visit, lone, width):
    page = visit(lone / "report.html", width=width)
    shown = " ".join(page.locator("#remedies :is(p, figure)").all_inner_texts())
    assert "preset filter" in shown
    assert "best filter" not in shown and "other projects" not in shown


def test_answers_say_what_they_compare_and_give_a_verdict_and_a_range(visit, lone, width):
    page = visit(lone / "report.html", width=width)
    assert re.search(r"over \d+ models", answer(page, "noise-impact"))
    assert "These compare one model with another" in answer(page, "remedies")
    assert "no treatment" not in set(pd.read_csv(lone / "remedies/rivals.csv")["method"])
    issue_types = answer(page, "mislabel-impact")
    assert "too few samples to tell" in issue_types
    assert re.search(r"times the recall \(95% of samples: [\d.]+ to ", issue_types)


def test_no_caption_is_empty_and_a_download_has_its_captions_number(visit, lone, width):
    page = visit(lone / "report.html", width=width)
    captions = page.locator("figcaption").all_inner_texts()
    assert not [text for text in captions if not re.match(r"\w+ \d+\. .{20}", text)]
    for title, name, source in (
        ("PDF", "figure", "filters/table-3.pdf"),
        ("CSV", "table", "filters/table-3.csv"),
    ):
        caption = page.locator("#filters figcaption", has_text=title).first
        with page.expect_download() as download:
            caption.get_by_text(title, exact=True).click()
        number = re.search(r"\d+", caption.inner_text())[0]
        assert download.value.suggested_filename == f"report-{name}-{number}.{title.lower()}"
        assert Path(download.value.path()).read_bytes() == (lone / source).read_bytes()


def test_a_box_that_holds_more_than_it_shows_says_so(visit, lone, width):
    page = visit(lone / "report.html", width=width)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    boxes = page.locator(".scroll").evaluate_all(
        """all => all.map(box => [box.scrollWidth > box.clientWidth + 1,
            box.previousElementSibling.checkVisibility(),
            box.scrollHeight > box.clientHeight + 1])"""
    )
    assert all(is_wide == is_said and not is_tall for is_wide, is_said, is_tall in boxes)
    assert width > 400 or any(is_wide for is_wide, _, _ in boxes)
    long = page.locator("figure:has(button)").first
    rows = long.locator("tbody tr").count()
    assert long.locator("tbody tr:visible").count() == 15
    long.get_by_text(f"15 of {rows} rows").click()
    assert long.locator("tbody tr:visible").count() == rows


@pytest.mark.parametrize(("media", "width"), [("screen", 400), ("print", 680)])
def test_nothing_is_cut_off_on_a_phone_or_on_paper(page, media, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(media=media)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if media == "print":
        hidden = "all => all.filter(e => e.scrollHeight > e.clientHeight + 1).length"
        assert not page.locator(".scroll").evaluate_all(hidden)


@pytest.mark.parametrize("name", ["report.html", "manifest.json", "noise-profile/table-1.csv"])
def test_someone_elses_file_is_not_replaced(data, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"files": ["report.html"]}')
    with pytest.raises(InputError, match="not written by defectlab"):
        experiments.run("noise-profile", data=data, out=tmp_path)
    assert (tmp_path / name).read_text() == '{"files": ["report.html"]}'
