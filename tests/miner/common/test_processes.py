import subprocess
import sys

import pytest

GROWING = """
import os, sys, time
from miner.common.processes import forked_pool, stop

def grow():
    sys.kept = b"x" * 400_000_000
    time.sleep(1.1)

pool = forked_pool(1, ())
first = pool.submit(os.getpid).result()
pool.submit(grow).result()
assert pool.submit(os.getpid).result() == first
stop(pool)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_forked_worker_that_grows_is_not_replaced():
    subprocess.run([sys.executable, "-c", GROWING], check=True)
