"""Preparing raw metrics for a model."""

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from experiments.datasets import Matrix


def preprocessor() -> Pipeline:
    """ln(1+x), keeping the sign. A gap takes the training rows' median, or 0 if they have none."""
    gaps = SimpleImputer(strategy="median", keep_empty_features=True)
    return make_pipeline(FunctionTransformer(_signed_log), gaps)


def _signed_log(X: Matrix) -> Matrix:
    return np.copysign(np.log1p(np.abs(X)), X)
