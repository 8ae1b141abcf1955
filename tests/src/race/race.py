"""Runs Partita and Slurm in turn, and prints their times and the ratios.

usage, as root:  race.py INSTALLATION USER [HEAT...]
"""

import json
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import slurm
from heats import CPUS, HEATS

SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
REST_SECONDS = 30
IDLE_SECONDS = 60

# Slurm needs an interface besides loopback. This one leads nowhere.
NETWORK = """ip link set lo up && ip link add race type veth peer name race-end &&
ip address add 10.77.2.1/30 dev race && ip link set race up && ip link set race-end up && exec "$@" """

TITLES = {
    "empty-jobs": "2,000 empty jobs",
    "first-line": "To the script's first line",
    "submit": "One submission",
    "list-all": "List 10,000 jobs",
    "show-all": "All their attributes",
    "show-one": "One job among them",
    "delete-all": "Delete them all",
}


def compete(scratch: Path, user: str, variables: dict[str, str], *arguments: str) -> dict[str, float]:
    work = tempfile.mkdtemp(dir=scratch)
    shutil.chown(work, user)
    account = pwd.getpwnam(user)
    answer = subprocess.check_output(
        ["/usr/bin/python3", scratch / "heats.py", *arguments],
        cwd=work,
        env={"PATH": SYSTEM_PATH, "HOME": account.pw_dir, "LOGNAME": user, **variables},
        user=account.pw_uid,
        group=account.pw_gid,
        extra_groups=[],
    )
    return json.loads(answer)


@contextmanager
def partita_running(installation: Path, home: Path) -> Iterator[dict[str, str]]:
    subprocess.run(
        [installation / "bin/partita", "up", "--home", home, "--ncpus", str(CPUS)], check=True, stdout=sys.stderr
    )
    try:
        yield {"PATH": f"{home}/installation/bin:{SYSTEM_PATH}", "PBS_CONF_FILE": f"{home}/pbs.conf"}
    finally:
        subprocess.run([installation / "bin/partita", "down", "--home", home], check=True, stdout=sys.stderr)


def idle_daemons(installation: Path, home: Path) -> list[str]:
    listing = subprocess.check_output([installation / "bin/partita", "ps", "--home", home], text=True)
    pids = {words[0]: words[2] for words in map(str.split, listing.splitlines()) if words[0] in ("mom", "agent")}

    def cpu_seconds(pid: str) -> float:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def resident_mebibytes(pid: str) -> float:
        return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20

    time.sleep(REST_SECONDS)
    before = {role: cpu_seconds(pid) for role, pid in pids.items()}
    time.sleep(IDLE_SECONDS)
    return [
        f"The idle {role}: {resident_mebibytes(pid):.0f} MiB resident, "
        f"{(cpu_seconds(pid) - before[role]) / IDLE_SECONDS:.2%} of a core"
        for role, pid in pids.items()
    ]


def race(installation: Path, scratch: Path, user: str, heats: list[str]) -> None:
    scratch.chmod(0o755)
    shutil.copy(Path(__file__).with_name("heats.py"), scratch)
    floors = compete(scratch, user, {}, "xargs")
    peer: dict[str, float] = {}
    warm: dict[str, float] = {}
    with partita_running(installation, scratch / "partita") as ours:
        cold = compete(scratch, user, ours, "partita", *heats)
        # A shared machine's speed drifts, so the two take turns.
        with slurm.running(scratch / "slurm") as theirs:
            for heat in heats or HEATS:
                warm |= compete(scratch, user, ours, "partita", heat)
                peer |= compete(scratch, user, theirs, "slurm", heat)
        idle = idle_daemons(installation, scratch / "partita")

    print(f"{'Milliseconds':28}{'Slurm':>10}{'Cold':>10}{'Ratio':>8}{'Warm':>10}{'Ratio':>8}")
    for what in filter(peer.__contains__, TITLES):
        own = "".join(f"{times[what] * 1000:10.1f}{times[what] / peer[what]:8.3f}" for times in (cold, warm))
        print(f"{TITLES[what]:28}{peer[what] * 1000:10.1f}{own}")
    bare, login = floors["bare"] * 1000, floors["login"] * 1000
    print(f"The empty jobs through xargs: {bare:.0f} ms; with login shells {login:.0f} ms")
    print(*idle, sep="\n")


def main() -> None:
    installation, user, *heats = sys.argv[1:]
    if unknown := set(heats) - set(HEATS):
        sys.exit(f"there is no heat {min(unknown)}; choose from {', '.join(HEATS)}")
    if "RACE_HAS_NETWORK" not in os.environ:
        slurm.install()
        again = ["unshare", "--net", "sh", "-c", NETWORK, "race", sys.executable, "-B", *sys.argv]
        os.execvpe("unshare", again, {**os.environ, "RACE_HAS_NETWORK": "yes", "PARTITA_MAILER": "none"})
    with tempfile.TemporaryDirectory(prefix="race") as scratch:
        race(Path(installation).resolve(), Path(scratch), user, heats)


if __name__ == "__main__":
    main()
