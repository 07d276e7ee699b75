import re
from dataclasses import replace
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


@pytest.fixture
def page(browser, out):
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 720}) as context:
        opened = context.new_page()
        opened.goto((out / "report.html").as_uri())
        yield opened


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
    links = {unquote(link.get_attribute("href")) for link in page.locator("a").all()}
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
