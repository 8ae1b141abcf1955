#!/usr/bin/env python3
"""Counts the primes below N with a tree of jobs, each of which splits its range or does the work.

Usage: eval "$(partita env)"; PARTITA_TOKEN=$(partita token create) python3 tree.py N
"""

import json
import math
import os
import ssl
import sys
import time
import urllib.error
import urllib.request
import uuid
from pathlib import Path
from typing import Any

SMALL = 10_000
TLS = ssl.create_default_context(cafile=os.environ.get("PARTITA_CA"))


def post(route: str, body: dict[str, Any]) -> Any:
    """Repeats the request while the server is away. The key makes that safe."""
    request = urllib.request.Request(
        f"{os.environ['PARTITA_URL']}/api/v1/{route}",
        json.dumps(body).encode(),
        {"Authorization": f"Bearer {os.environ['PARTITA_TOKEN']}", "Idempotency-Key": uuid.uuid4().hex},
    )
    while True:
        try:
            with urllib.request.urlopen(request, context=TLS) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as refusal:
            if refusal.code != 503:
                sys.exit(refusal.read().decode())
        except OSError as failure:
            if isinstance(getattr(failure, "reason", None), ssl.SSLCertVerificationError):
                sys.exit(f"{failure}; check PARTITA_CA")
        time.sleep(1)


def count_in_jobs(ranges: list[tuple[int, int]], directory: Path) -> int:
    ids = []
    for low, high in ranges:
        command = [sys.executable, os.path.abspath(__file__), str(low), str(high), str(directory)]
        attributes = {"Job_Name": "primes", "adopt": "true", "Output_Path": f"{directory}/", "Join_Path": "oe"}
        ids.append(post("jobs", {"command": command, "attributes": attributes})["id"])
    while not (result := post("waits", {"ids": ids}))["done"]:
        pass
    if result["failed"]:
        sys.exit(f"failed: {result['failed']}")
    return sum(int((directory / f"primes-{low}-{high}").read_text()) for low, high in ranges)


def count(low: int, high: int, directory: Path) -> int:
    if high - low <= SMALL:
        return sum(all(n % d for d in range(2, math.isqrt(n) + 1)) for n in range(max(2, low), high))
    middle = (low + high) // 2
    return count_in_jobs([(low, middle), (middle, high)], directory)


if len(sys.argv) == 2:
    print(count_in_jobs([(0, int(sys.argv[1]))], Path.cwd()))
else:
    first, last, where = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
    (where / f"primes-{first}-{last}").write_text(str(count(first, last, where)))
