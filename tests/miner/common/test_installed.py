import shutil
import subprocess
import sys

from miner.common import installed


def test_digest_follows_source_weights_and_libraries(tmp_path):
    (tmp_path / "miner/common").mkdir(parents=True)
    (tmp_path / "labeling").mkdir()
    shutil.copy(installed.__file__, tmp_path / "miner/common")
    script = "import sys; sys.path[:0] = sys.argv[1:]; import installed; print(installed.digest())"
    line = [sys.executable, "-S", "-c", script, tmp_path / "miner/common", tmp_path]

    def digest_after(path, text):
        (tmp_path / path).write_text(text)
        return subprocess.check_output(line)

    digests = [
        digest_after("labeling/weights.json", "[1]"),
        digest_after("labeling/weights.json", "[2]"),
        digest_after("miner/rule.py", "LIMIT = 1"),
        digest_after("lizard-1.18.dist-info", ""),
    ]
    assert len(set(digests)) == len(digests)
    assert digest_after("labeling/weights.json", "[2]") == digests[-1]
