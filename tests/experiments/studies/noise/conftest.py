import pandas as pd
import pytest

from experiments.engine.lineup import Lineup
from experiments.engine.study import Inputs, Results
from experiments.settings import Settings


@pytest.fixture
def findings():
    """Run a study in memory, on quick models."""

    def run(study, datasets, baselines="NB,DT,ENN,SPIDER2", models=(), filters=(), **settings):
        lineup = Lineup.of(models, filters, baselines, "none")
        inputs = Inputs(datasets, Settings(**settings), lineup=lineup)
        plan = study.plan(inputs)
        parts = {
            name: pd.DataFrame({**u.tags, **row} for u in units for row in u.function(*u.arguments))
            for name, units in plan.parts.items()
        }
        return study.report(Results(parts, plan.facts, inputs.settings, False, lineup.own))

    return run
