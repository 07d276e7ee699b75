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


INTERRUPTED = """
import os, signal, sys, time
from multiprocessing import active_children
from miner.common import processes

signal.signal(signal.SIGINT, signal.default_int_handler)
pool = getattr(processes, sys.argv[1])(1, preload=())
first = pool.submit(os.getpid)
(worker,) = active_children()
for _ in range(20):
    while not first.done():  # at every moment of its start
        os.kill(worker.pid, signal.SIGINT)
        time.sleep(0.005)
    os.kill(worker.pid, signal.SIGINT)  # and while it is idle
assert first.result() == pool.submit(os.getpid).result()
pool.submit(time.sleep, 600)
time.sleep(0.1)
processes.stop(pool)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize("kind", ["process_pool", "forked_pool"])
def test_ctrl_c_is_left_to_the_command_which_stops_its_workers(kind):
    words = [sys.executable, "-c", INTERRUPTED, kind]
    done = subprocess.run(words, capture_output=True, text=True, timeout=100)
    assert (done.returncode, done.stderr) == (0, "")
