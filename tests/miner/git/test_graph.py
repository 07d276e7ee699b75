from hypothesis import given, settings
from hypothesis import strategies as st

from miner.git.graph import Graph


@st.composite
def histories(draw):
    size = draw(st.integers(1, 25))
    parents = [[]] + [
        draw(st.lists(st.integers(0, at - 1), max_size=3, unique=True)) for at in range(1, size)
    ]
    return parents, draw(st.integers(0, size - 1))


@settings(max_examples=300)
@given(histories())
def test_ancestry_equals_the_transitive_closure(history):
    parents, head = history
    behind = []
    for at, own in enumerate(parents):
        behind.append({at}.union(*(behind[parent] for parent in own)))
    names = [str(at) for at in range(len(parents))]
    graph = Graph(zip(names, ([str(p) for p in own] for own in parents), strict=True), str(head))
    masks = graph.containment(names)
    for at, own in enumerate(parents):
        assert {other for other in range(len(parents)) if graph.contains(at, other)} == behind[at]
        assert {other for other, mask in enumerate(masks) if mask >> at & 1} == behind[at]
        assert graph.on_default_branch(at) == (at in behind[head])
        if own:
            assert set(graph.merged_by(at)) == behind[at] - behind[own[0]] - {at}
