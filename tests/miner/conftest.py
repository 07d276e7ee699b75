from contextlib import ExitStack

import pytest

from miner.git.graph import Graph
from miner.history.stored import stored_commits, stored_lines
from miner.store.connection import connect


@pytest.fixture
def line_history():
    """Open a mined project's graph and lines."""
    with ExitStack() as stack:

        def read(path, key="P"):
            db = stack.enter_context(connect(path))
            [(head,)] = db.execute("select head from projects where key = ?", [key])
            graph = Graph(((c.hash, c.parents) for c in stored_commits(db, key)), head)
            return graph, stored_lines(db, key, graph)

        yield read
