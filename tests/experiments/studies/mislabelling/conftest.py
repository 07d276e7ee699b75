from importlib.util import find_spec

import pytest

BACKENDS = ["sklearn", *["sklearnex"] * (find_spec("sklearnex") is not None)]


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def fastest():
    return BACKENDS[-1]
