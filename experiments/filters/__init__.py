"""Nine noise filters and four balancers. Each is a sampler for an imbalanced-learn Pipeline."""

from experiments.filters.base import Filter, FilterWarning, Rows
from experiments.filters.clni import CLNI
from experiments.filters.enn import ENN
from experiments.filters.iht import IHT
from experiments.filters.ipf import IPF
from experiments.filters.ncl import NCL
from experiments.filters.rff import RFF
from experiments.filters.rus import RUS
from experiments.filters.smote import SMOTE
from experiments.filters.smote_enn import SMOTEENN
from experiments.filters.smote_ipf import SMOTEIPF
from experiments.filters.spider import SPIDER2
from experiments.filters.tomek import Tomek

FILTERS: dict[str, type[Filter]] = {
    "SMOTE-IPF": SMOTEIPF,
    "SPIDER2": SPIDER2,
    "RFF": RFF,
    "NCL": NCL,
    "ENN": ENN,
    "IHT": IHT,
    "CLNI": CLNI,
    "IPF": IPF,
    "SMOTE-ENN": SMOTEENN,
}
BALANCERS: dict[str, type[Filter] | None] = {
    "none": None,
    "ENN": ENN,
    "RUS": RUS,
    "SMOTE": SMOTE,
    "Tomek": Tomek,
}

__all__ = [
    "BALANCERS",
    "CLNI",
    "ENN",
    "FILTERS",
    "IHT",
    "IPF",
    "NCL",
    "RFF",
    "RUS",
    "SMOTE",
    "SMOTEENN",
    "SMOTEIPF",
    "SPIDER2",
    "Filter",
    "FilterWarning",
    "Rows",
    "Tomek",
]
