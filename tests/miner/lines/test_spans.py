import random

import pytest

from labeling.selection import selection
from miner.lines.spans import Spans


@pytest.mark.parametrize("seed", range(3))
def test_commits_are_those_of_git_log(story, seed):
    draw, lines = random.Random(seed), [f"first_{number}();\n" for number in range(40)]
    story.issue(1)
    story.commit("P-1", {"A.java": "".join(lines)})
    story.branch("topic")
    story.commit("Aside", {"A.java": "".join(["aside();\n", *lines[1:]])}, on="topic")
    for number in range(20):
        at = draw.randrange(3, len(lines))
        lines[at : at + draw.randint(0, 1)] = [f"edit_{number}();\n"] * draw.randint(0, 1)
        story.commit("Edit", {"A.java": "".join(lines)})
    story.commit("Merge", {"A.java": "".join(["aside();\n", *lines[1:]])}, merge="topic")
    story.commit("Move", rename={"A.java": "B.java"})
    story.release("1.0")
    story.fetch()
    spans = [range(start, start + 6) for start in range(1, len(lines) - 5, 4)]
    with selection(story.db, None) as [(facts, [release])]:
        [file], is_merge = facts.files(release), [len(own) > 1 for own in facts.graph.parents]
        found = Spans(facts.lines, is_merge).touches(file.file_id, file.blob, spans, lambda _: True)
        ours = [{facts.commits[touch.commit].hash for touch in touches} for touches in found]
    for span, commits in zip(spans, ours, strict=True):
        said = story.git("log", "-s", "--format=%H %P", f"-L{span[0]},{span[-1]}:B.java", "main")
        assert commits == {line[:40] for line in said.splitlines() if len(line.split()) < 3}
