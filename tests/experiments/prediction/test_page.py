"""The map of risk, in a real browser that is offline."""

import random
from itertools import combinations
from types import SimpleNamespace

import pandas as pd
import pytest

import experiments
from experiments.prediction.page import Section, render
from experiments.prediction.record import RECORD_COLUMNS

MARKUP = "lib/<img src=x onerror=alert(1)>/a&b.java"
BOXES = "all => all.map(one => one.getBoundingClientRect().toJSON())"


def simulated():
    """1,600 files in 40 folders. Those of app/pay/ are far riskier than the others."""
    draw = random.Random(0)
    folders = ["app/pay/", *(f"{'app' if n % 2 else 'lib'}/part{n}/" for n in range(39))]
    paths = [f"{folder}SomeLongName{n}.java" for folder in folders for n in range(40)]
    risks = [draw.random() ** (2 if "pay" in path else 200) * 0.9 + 0.001 for path in paths]
    files = pd.DataFrame({"path": [*paths, MARKUP], "risk": [*risks, 0.0], "lines": 1234})
    files["reasons"] = [f"{n} fixes in the last year" for n in files.index]
    return files.sort_values("risk", ascending=False, ignore_index=True)


FILES = simulated()


def written(path, **projects):
    forecast = SimpleNamespace(point=SimpleNamespace(name="1.0"), explanation="")
    none = pd.DataFrame(columns=list(RECORD_COLUMNS))
    sections = [Section(key, forecast, files, none) for key, files in projects.items()]
    path.write_text(render(sections, per_line=False, branch=None), "utf-8")
    return path


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return written(tmp_path_factory.mktemp("large") / "risk.html", P=FILES)


@pytest.fixture(scope="module")
def learnt(lived, tmp_path_factory):
    path = tmp_path_factory.mktemp("learnt") / "risk.html"
    return path, experiments.predict(lived.db, html=path)


def reasons(page):
    return page.locator("#ranking .reasons").all_inner_texts()


def test_folders_have_a_figure_and_open_into_their_files(large, visit, width):
    page, own = visit(large, width=width), FILES[FILES["path"].str.startswith("app/pay/")]
    expected, tile = f"{own['risk'].sum():.0f}", page.locator(".folder[data-path='app/pay/']")
    assert f"{expected} of its 40 files" in page.inner_text("#riskiest")
    assert page.inner_text("#riskiest").endswith("app/pay/")
    assert tile.inner_text().split() == [expected, "pay/"]
    assert page.inner_text("#folders tbody td") == "app/pay/"
    tile.tap(position={"x": 8, "y": 8})
    assert page.locator(".leaf").count() > 30 and not page.locator(".folder").count()
    assert page.inner_text("#files-shown") == "25 of 40"
    page.reload()
    assert reasons(page) == own["reasons"].tolist()[:25]
    page.go_back()
    assert page.inner_text("#files-shown") == "25 of 1,601"


def test_every_files_reasons_can_be_had_by_keyboard_and_by_touch(large, visit, width):
    page = visit(large, width=width)
    page.tap(f".leaf[data-path='{FILES['path'][3]}']")
    assert FILES["reasons"][3] in page.inner_text("#chosen")
    assert page.locator("#chosen").bounding_box()["y"] < 720

    page = visit(large, width=width)
    page.keyboard.press("Tab")
    page.keyboard.type("ONERROR")
    assert reasons(page) == [FILES["reasons"].iloc[-1]]
    assert page.text_content("#ranking .path") == "a&b.java" + MARKUP.removesuffix("a&b.java")
    page.fill("#text", "lib/")
    while page.is_enabled("#more-files"):
        page.press("#more-files", "Enter")
    assert reasons(page) == FILES.loc[FILES["path"].str.startswith("lib/"), "reasons"].tolist()


def test_the_first_25_files_are_marked_and_no_figure_on_the_map_is_cut(large, visit, width):
    page = visit(large, width=width)
    marked = page.locator(".numbered").evaluate_all(
        "all => all.map(tile => [tile.dataset.path, Number(tile.firstChild.textContent)])"
    )
    assert dict(marked) == {path: place for place, path in enumerate(FILES["path"][:25], 1)}
    assert width == 400 or page.locator(".numbered .name").count() == 25
    assert page.locator(".heading strong").evaluate_all(
        """all => all.every(figure => figure.getBoundingClientRect().right
            <= figure.closest('.tile').getBoundingClientRect().right)"""
    )


def test_a_files_area_is_its_risk_and_no_two_overlap(large, visit):
    page = visit(large, "#folder=app/pay/")
    risks = FILES.set_index("path")["risk"][lambda risk: risk.index.str.startswith("app/pay/")]
    paths = page.locator(".leaf").evaluate_all("all => all.map(tile => tile.dataset.path)")
    boxes, whole = page.locator(".leaf").evaluate_all(BOXES), page.locator("#map").bounding_box()
    shares = [box["width"] * box["height"] / whole["width"] / whole["height"] for box in boxes]
    assert shares == pytest.approx((risks[paths] / risks.sum()).tolist(), abs=0.001)
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 0.5


def test_reasons_and_the_record_are_on_screen_whole_and_in_plain_words(learnt, visit, width):
    path, files = learnt
    page = visit(path, width=width)
    assert reasons(page) == files["reasons"].tolist()[:25]
    assert page.locator("#record td").count() > 20
    assert page.locator("td:visible").evaluate_all(
        """all => all.every(cell => cell.getBoundingClientRect().right <= innerWidth
            && cell.scrollWidth <= cell.clientWidth + 1)"""
    )
    text = page.inner_text("main")
    assert "Earlier fixes alone" in text and "logs" not in text and "branches" not in text


def test_each_project_has_its_own_view_and_an_unknown_folder_is_said_to_be(visit, tmp_path):
    path = written(tmp_path / "risk.html", P=FILES[:3], Q=FILES[3:5], R=FILES[:0])
    page = visit(path, "#project=Q&folder=gone/")
    assert "no folder “gone/”" in page.inner_text("#unknown")
    assert reasons(page) == FILES["reasons"].tolist()[3:5]
    assert page.inner_text("h1:visible").startswith("Q at")
    page.select_option("#project", "R")
    assert page.inner_text("#riskiest") == "There is no file to rank."
