import pytest


@pytest.fixture
def released(story):
    story.commit("Start", add=["A.java", "B.java", "C.java"])
    story.release("1.0")
    return story
