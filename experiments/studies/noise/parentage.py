"""Whose children SMOTE's rows are: truly defective files', or mislabelled ones' (Figure 6)."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from experiments.datasets import Dataset
from experiments.engine.study import Results, Section
from experiments.engine.units import Row, Unit
from experiments.filters import SMOTE, Rows
from experiments.models.preprocessing import preprocessor
from experiments.reporting.figures import BLUE, ORANGE, RED
from experiments.studies.noise import paper
from experiments.studies.statistics import trimmed_mean

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PAPERS_EXAMPLE = "jruby-1.5.0"
_DYE = 2.0**-200  # too faint to move any distance
_LOOKS = {
    "both": ("Truly defective", BLUE, "o"),
    "one": ("One parent of each kind", ORANGE, "^"),
    "neither": ("Mislabelled", RED, "x"),
}


def parts(datasets: list[Dataset], seed: int) -> dict[str, list[Unit]]:
    example = max(datasets, key=lambda d: (d.name == _PAPERS_EXAMPLE, int(d.noisy.sum())))
    units = [Unit(count_parents, (d, seed), {"dataset": d.name}, 0.05) for d in datasets]
    points = Unit(project_rows, (example, seed), {"dataset": example.name}, 0.05)
    return {"parentage": units, "projection": [points]}


def _dyed(dataset: Dataset, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows labelled defective after SMOTE, which of them are real, and their parentage.

    The library does not name a row's parents. So truly defective rows carry a dye in an extra
    column, and a synthetic row inherits all of it, some or none.
    """
    X = preprocessor().fit_transform(dataset.metrics)
    dyed = Rows.of(np.column_stack([X, _DYE * dataset.clean]), dataset.noisy)
    rows = SMOTE(random_state=seed).apply(dyed)
    rows = rows.take(rows.y == 1)
    dye = rows.X[:, -1]
    parents = np.select([dye == _DYE, dye == 0], ["both", "neither"], "one")
    return rows.X[:, :-1], rows.origin >= 0, parents


def count_parents(dataset: Dataset, seed: int) -> list[Row]:
    _, real, parents = _dyed(dataset, seed)
    counts = {kind: int((parents[~real] == kind).sum()) for kind in _LOOKS}
    return [counts | {"precision": float(dataset.clean[dataset.noisy].mean())}]


def project_rows(dataset: Dataset, seed: int) -> list[Row]:
    """Real and synthetic rows on the first two principal components of the real ones."""
    X, real, parents = _dyed(dataset, seed)
    X = np.column_stack([X, np.zeros(len(X))])  # one metric alone has no second component
    with np.errstate(invalid="ignore"):
        pca = PCA(2, svd_solver="full").fit(X[real])
    explained = float(pca.explained_variance_ratio_.sum())
    return [
        {"x": x, "y": y, "real": is_real, "parents": kind, "explained": explained}
        for (x, y), is_real, kind in zip(pca.transform(X), real, parents, strict=True)
    ]


def section(results: Results) -> Section:
    counts, points = results.parts["parentage"], results.parts["projection"]
    shares = counts[list(_LOOKS)].div(counts[list(_LOOKS)].sum(axis=1), axis=0)
    mean = shares.apply(trimmed_mean)
    table = pd.DataFrame({"truly defective parents": list(_LOOKS), "share": mean.to_numpy()})
    if results.published:
        table["paper's estimate"] = [paper.PARENTAGE[kind] for kind in _LOOKS]
    sentence = (
        f"{trimmed_mean(counts['precision']):.0%} of the files labelled defective truly are. "
    )
    if mean.isna().any():
        sentence += "They are not the minority, so SMOTE makes no more of them."
    else:
        sentence += (
            f"So {mean['both']:.0%} of SMOTE's rows have two truly defective parents, "
            f"{mean['one']:.0%} have one and {mean['neither']:.0%} have none."
        )

    def draw(figure: "Figure") -> None:
        panels = figure.subplots(1, 2, sharex=True, sharey=True)
        titles = ("Files labelled defective", "Rows made by SMOTE")
        for axes, real, title in zip(panels, (True, False), titles, strict=True):
            for kind, (label, colour, mark) in _LOOKS.items():
                own = points[(points["real"] == real) & (points["parents"] == kind)]
                style = {"marker": mark, "markersize": 3, "markeredgewidth": 0.7, "alpha": 0.75}
                axes.plot(own["x"], own["y"], linestyle="", color=colour, label=label, **style)
            axes.set(title=title, xlabel="First principal component")
        panels[0].set_ylabel("Second principal component")
        handles = panels[1].get_legend_handles_labels()
        figure.legend(*handles, loc="outside upper center", ncols=3, markerscale=1.6)

    return Section(
        "figure-6",
        "The parents of SMOTE's rows",
        sentence,
        table,
        draw,
        "Trimmed means over whole datasets.",
        (7.0, 3.2),
        f"A row made by SMOTE is drawn like its two parents. This is {points['dataset'][0]}; the "
        f"two components hold {points['explained'][0]:.0%} of the real files' variance.",
        "Figure 6",
    )
