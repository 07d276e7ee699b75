"""How closely each back end's forest, trees, RFF and IHT agree with scikit-learn's own."""

from pathlib import Path

import pandas as pd

from benchmarks import measure
from experiments.datasets import read_datasets
from experiments.engine.folds import make_folds
from experiments.filters import IHT, RFF, SMOTE, Rows
from experiments.models.classifiers import CLASSIFIERS, predict
from experiments.models.forests import forest
from experiments.settings import Settings, choose_backend

DATASETS = (
    *("jruby-1.1", "groovy-1_5_7", "lucene-2.3.0", "hbase-0.94.0", "hive-0.9.0", "camel-1.4.0"),
    *("activemq-5.0.0", "derby-10.2.1.6", "wicket-1.3.0-beta2"),
)


def run(work: Path) -> list[dict[str, object]]:
    """Means over every fold; for the filters, over each dataset's first."""
    datasets, _ = read_datasets([measure.data() / "yatish" / f"{name}.csv" for name in DATASETS])
    rows = []
    for fold in make_folds(datasets, Settings())[0]:
        split = fold.split()
        train = Rows.of(split.train, split.noisy)
        even = SMOTE(random_state=fold.seed).apply(train)  # large enough for either one's trees
        for backend in dict.fromkeys([None, "sklearn", choose_backend(None)]):
            scores = split.score(predict(forest(backend, fold.seed), train.X, train.y, split.test))
            row = {"forest": backend or "unbinned", "MCC": scores["mcc"]}
            row["APRC"] = scores["average_precision"]
            for name in ("DT", "BagDT") if backend else ():
                model = CLASSIFIERS[name](fold.seed, backend, len(even))
                scores = split.score(predict(model, even.X, even.y, split.test))
                row |= {f"{name} MCC": scores["mcc"], f"{name} APRC": scores["average_precision"]}
            for kind in (RFF, IHT) if fold.number == 1 else ():
                kept = kind(backend=backend, random_state=fold.seed).apply(train)
                row[f"kept by {kind.__name__}"] = len(kept) / len(train)
            rows.append(row)
    means = pd.DataFrame(rows).groupby("forest", sort=False, as_index=False).mean()
    return means.to_dict("records")
