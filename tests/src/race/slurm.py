"""Runs Slurm on one node, set for speed, with all its files in one directory."""

import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from heats import CPUS, until

PACKAGES = ["slurmctld", "slurmd", "slurm-client", "munge"]

SETTINGS = """\
ClusterName=race
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={home}/munge.sock
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MinJobAge=2
MaxArraySize=100000
MaxJobCount=100000
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,default_queue_depth=1000
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs={cpus}
PartitionName=all Nodes=ALL Default=YES
"""


def install() -> None:
    if subprocess.run(["dpkg", "--status", *PACKAGES], capture_output=True).returncode:
        subprocess.run(["apt-get", "update", "-q"], check=True)
        subprocess.run(["apt-get", "install", "-qy", "--no-install-recommends", *PACKAGES], check=True)


@contextmanager
def running(home: Path) -> Iterator[dict[str, str]]:
    """Gives the variables that its commands need."""
    for directory in "state", "spool":
        (home / directory).mkdir(parents=True)
    (home / "slurm.conf").write_text(SETTINGS.format(host=socket.gethostname().split(".")[0], home=home, cpus=CPUS))
    (home / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    (home / "munge.key").touch(0o600)
    (home / "munge.key").write_bytes(os.urandom(128))
    variables = {"SLURM_CONF": f"{home}/slurm.conf"}
    environment = {**os.environ, **variables}
    with ExitStack() as daemons, (home / "log").open("w") as log:

        def start(*command: str) -> None:
            daemon = daemons.enter_context(subprocess.Popen(command, env=environment, stdout=log, stderr=log))
            daemons.callback(daemon.terminate)

        files = [f"--{kind}-file={home}/munge.{kind}" for kind in ("key", "pid", "seed")]
        start("munged", "--foreground", "--force", f"--socket={home}/munge.sock", *files)
        until((home / "munge.sock").exists, 0.05)
        start("slurmctld", "-D")
        start("slurmd", "-D")
        until(lambda: subprocess.run(["sinfo", "-ho%t"], env=environment, capture_output=True).stdout == b"idle\n", 0.5)
        yield variables
