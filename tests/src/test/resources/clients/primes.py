"""The computation that the Python clients share. There are 9,592 primes below the limit."""
import os
from pathlib import Path

LIMIT = 100_000


def count(part, parts):
    """Counts one share of the primes, and says under which mom it did."""
    found = sum(all(n % d for d in range(2, int(n**0.5) + 1)) for n in range(2 + part, LIMIT, parts))
    return found, mom()


def mom():
    """Asks the process tree, since launchers copy variables between nodes. A shepherd works in NODE/jobs/RUN."""
    process = Path("/proc", str(os.getpid()))
    while (process / "exe").resolve().name != "partita-shepherd":
        process = Path("/proc", (process / "stat").read_text().rpartition(")")[2].split()[1])
    return (process / "cwd").resolve().parents[1].name


def report(shares):
    print(sum(found for found, _ in shares), "primes from", *sorted({node for _, node in shares}))
