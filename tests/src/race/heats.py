"""Times one batch system through its commands. Run it as an ordinary user, in an empty directory.

usage: heats.py partita|slurm HEAT...
       heats.py xargs

It prints a JSON object of seconds by measurement.
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from time import perf_counter, sleep
from typing import NamedTuple

CPUS = 32
EMPTY_JOBS = 2000
LONG_QUEUE = 10_000

Timings = Iterator[tuple[str, float]]


class Commands(NamedTuple):
    submit: str
    held: str
    as_array: str
    list_all: str
    show_all: str
    show_one: str
    delete: str


SYSTEMS = {
    "partita": Commands(
        "qsub -S /bin/sh -k oed -o /dev/null -e /dev/null", "-h", "-J", "qstat", "qstat -f -F json", "qstat -f", "qdel"
    ),
    "slurm": Commands(
        "sbatch --parsable -o /dev/null", "-H", "-a", "squeue -h", "scontrol show job", "scontrol show job", "scancel"
    ),
}


def call(*words: str) -> bytes:
    return subprocess.check_output(" ".join(words).split())


def timed(work: Callable[..., object], *arguments: object) -> float:
    began = perf_counter()
    work(*arguments)
    return perf_counter() - began


def until(done: Callable[[], object], pause: float) -> None:
    began = perf_counter()
    while not done():
        if perf_counter() - began > 600:
            sys.exit("the jobs have not finished in ten minutes")
        sleep(pause)


def write_job(line: str) -> str:
    job = Path.cwd() / "job"
    job.write_text(f"#!/bin/sh\n{line}\n")
    job.chmod(0o700)
    return str(job)


def clear(system: Commands, ids: list[str]) -> None:
    while ids:
        call(system.delete, *ids[:1000])
        ids = ids[1000:]
    until(lambda: not call(system.list_all).strip(), 0.05)


def submit_held(system: Commands, job: str) -> str:
    return call(system.submit, system.held, job).decode().strip()


def submission(system: Commands) -> Timings:
    job = write_job(":")
    ids: list[str] = []
    yield "submit", median(timed(lambda: ids.append(submit_held(system, job))) for _ in range(300))
    clear(system, ids)


def first_line(system: Commands) -> Timings:
    sign = Path.cwd() / "sign"
    job = write_job(f": >{sign}")

    def once() -> float:
        seconds = timed(lambda: (call(system.submit, job), until(sign.exists, 0.0005)))
        clear(system, [])
        sign.unlink()
        return seconds

    yield "first-line", median(once() for _ in range(21))


def counted(run: Callable[[str, Path], object]) -> float:
    """Each job adds a byte to a file, which shows that all have run, and once."""
    count = Path.cwd() / "count"
    count.write_bytes(b"")
    seconds = timed(run, write_job(f"printf x >>{count}"), count)
    if count.stat().st_size != EMPTY_JOBS:
        sys.exit(f"{EMPTY_JOBS} jobs ran {count.stat().st_size} times")
    return seconds


def empty_jobs(system: Commands) -> Timings:
    def run(job: str, count: Path) -> None:
        call(system.submit, system.as_array, f"1-{EMPTY_JOBS}", job)
        until(lambda: count.stat().st_size >= EMPTY_JOBS, 0.02)
        clear(system, [])

    yield "empty-jobs", counted(run)


def floors() -> Timings:
    """The same jobs with no batch system: bare, and in the login shell that PBS promises each."""

    def xargs(*command: str) -> None:
        subprocess.run(["xargs", "-n1", f"-P{CPUS}", *command], input=b"x\n" * EMPTY_JOBS, check=True)

    yield "bare", counted(lambda job, _: xargs(job))
    yield "login", counted(lambda job, _: xargs("sh", "-lc", f"exec {job}"))


def long_queue(system: Commands) -> Timings:
    job = write_job(":")
    ids = [submit_held(system, job) for _ in range(LONG_QUEUE)]
    yield "list-all", median(timed(call, system.list_all) for _ in range(21))
    yield "show-all", median(timed(call, system.show_all) for _ in range(21))
    yield "show-one", median(timed(call, system.show_one, ids[-1]) for _ in range(300))
    yield "delete-all", timed(clear, system, ids)


HEATS = {"submit": submission, "first-line": first_line, "empty-jobs": empty_jobs, "long-queue": long_queue}

if __name__ == "__main__":
    name, *chosen = sys.argv[1:]
    runs = [floors()] if name == "xargs" else [HEATS[heat](SYSTEMS[name]) for heat in chosen or HEATS]
    print(json.dumps({what: seconds for run in runs for what, seconds in run}))
