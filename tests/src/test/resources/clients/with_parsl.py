import os
import sys

import parsl
from parsl.executors import HighThroughputExecutor
from parsl.jobs.states import JobState
from parsl.launchers import SimpleLauncher
from parsl.providers import PBSProProvider

import primes

BLOCKS = 3


@parsl.python_app
def share(part, parts):
    """Waits for the other shares, so that each takes a job of its own."""
    import pathlib
    import time

    import primes

    pathlib.Path(f"share.{part}").touch()
    while len(list(pathlib.Path().glob("share.*"))) < parts:
        time.sleep(0.1)
    return primes.count(part, parts)


provider = PBSProProvider(
    queue="workq",
    cpus_per_node=2,
    init_blocks=BLOCKS,
    max_blocks=BLOCKS,
    walltime="00:10:00",
    launcher=SimpleLauncher(),
    worker_init=f"cd {os.getcwd()}; export PYTHONPATH=$PWD PATH={sys.prefix}/bin:$PATH",
)
executor = HighThroughputExecutor(address="127.0.0.1", max_workers_per_node=1, provider=provider)
with parsl.load(parsl.Config(executors=[executor])):
    shares = [future.result() for future in [share(part, BLOCKS) for part in range(BLOCKS)]]
    states = [status.state for status in provider.status(list(provider.resources))]
    assert states == [JobState.RUNNING] * BLOCKS, states
    primes.report(shares)
