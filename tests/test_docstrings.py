"""Every public call documents its parameters and its columns, and has an example that runs."""

import doctest
import inspect
import re
import shutil
from enum import Enum

import pandas as pd
import pytest

import experiments
import labeling
import miner
from fixtures.story import Story

PACKAGES = {package.__name__: package for package in (miner, labeling, experiments)}
CALLS = {
    f"{prefix}.{name}": found
    for prefix, package in PACKAGES.items()
    for name in package.__all__
    if callable(found := getattr(package, name))
}
# These have too many columns to list, and name the page that does.
COLUMNS_IN_THE_MANUAL = {"labeling.export", "experiments.run", "experiments.report"}


def parameters(call):
    if inspect.isclass(call) and issubclass(call, Enum | Exception):
        return []
    return [] if call is labeling.Rules else list(inspect.signature(call).parameters)


def section(call, title):
    found = re.search(rf"(?ms)^{title}:\n(.*?)(?=^\S|\Z)", inspect.getdoc(call))
    return found[1] if found else ""


@pytest.mark.parametrize("name", CALLS)
def test_parameters_and_result_are_documented(name):
    call = CALLS[name]
    assert re.findall(r"(?m)^    \**(\w+):", section(call, "Args")) == parameters(call)
    if inspect.isfunction(call) and call.__annotations__["return"] is not None:
        assert section(call, "Returns")
    assert name in section(call, "Example")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A folder with a simulated project, and every file that an example names."""
    folder = tmp_path_factory.mktemp("shop")
    story, paths = Story(folder, "SHOP"), [f"src/Part{number}.java" for number in range(20)]
    story.commit("Start", add=["src/Cart.java", *paths])
    for release in range(3):
        story.commit("Prepare", {"VERSION": f"1.{release}"}, day=1 + 200 * release)
        story.release(f"1.{release}")
        for step in range(1, 8):
            number = 10 * release + step
            story.issue(number, *[f"1.{release}"] * (step > 1), kind="Bug" if step < 7 else "Task")
            story.commit(f"Fix SHOP-{number}", edit=[paths[step + release], "src/Cart.java"])
    fix = story.commit("Fix SHOP-2 again", {"src/Cart.java": "class Cart {}\n"})
    story.follow_up()
    story.fetch()
    story.repo.rename(folder / "shop")
    shutil.copytree(folder / "shop", story.repo)
    (folder / "corpus.toml").write_text('[SHOP]\nrepo = "shop"\nissues = ["issues.jsonl"]\n')
    (folder / "types.csv").write_text("key,type\nSHOP-1,bug\nSHOP-2,improvement\n")
    answer = f"{story.hash(fix)},{story.hash(1)}"
    (folder / "answers.csv").write_text(f"fix_commit,inducing_commit\n{answer}\n")
    labeling.export(story.db, releases=["1.0"]).to_csv(folder / "shop-1.0.csv", index=False)
    sheet = labeling.review_sheet(story.db, size=4)
    for rater, verdict in (("ana", "bug"), ("ben", "non-bug")):
        sheet.assign(verdict=verdict).to_csv(folder / f"{rater}.csv", index=False)
        labeling.import_verdicts(folder / f"{rater}.csv", story.db, rater=rater)
    return folder


@pytest.mark.parametrize("name", CALLS)
def test_example_runs_and_gives_the_documented_columns(name, shop, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(shop, tmp_path / "work"))
    call, results = CALLS[name], []
    if inspect.isfunction(call):
        package, own = name.split(".")

        def recorded(*arguments, **options):
            results.append(call(*arguments, **options))
            return results[-1]

        monkeypatch.setattr(PACKAGES[package], own, recorded)
    names = dict(PACKAGES)
    for example in doctest.DocTestParser().get_examples(section(call, "Example")):
        if example.want:
            assert repr(eval(example.source, names)) == example.want.strip()
        else:
            exec(example.source, names)
    assert results or inspect.isclass(call)

    said = set(re.findall(r"`(\w+)`", section(call, "Returns")))
    said |= {cause.column for cause in labeling.Cause}
    said |= {f"{column}_{end}" for column in said for end in ("low", "high")}
    if name in COLUMNS_IN_THE_MANUAL:
        assert "docs/" in section(call, "Returns")
    else:
        tables = [result for result in results if isinstance(result, pd.DataFrame)]
        assert [column for table in tables for column in table if column not in said] == []
