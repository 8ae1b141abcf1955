import os

from aiida import engine, load_profile, orm
from aiida.calculations.arithmetic.add import ArithmeticAddCalculation
from aiida.storage.sqlite_temp import SqliteTempBackend
from plumpy import KilledError

import tasks

load_profile(SqliteTempBackend.create_profile(options={"runner.poll.interval": 1}))
computer = orm.Computer("partita", "localhost", transport_type="core.local", scheduler_type="core.pbspro")
computer.set_workdir(str(tasks.HERE / "calculations"))
computer.set_minimum_job_poll_interval(1)
computer.store().configure(safe_interval=0, use_login_shell=False)
code = orm.InstalledCode(computer, "/bin/bash", label="bash").store()


def run(command):
    options = {
        "resources": {"num_machines": 1, "num_mpiprocs_per_machine": 2},
        "max_wallclock_seconds": 600,
        "max_memory_kb": 200_000,
        "prepend_text": f"{command} || exit",
    }
    inputs = {"code": code, "x": orm.Int(1), "y": orm.Int(2), "metadata": {"options": options}}
    return engine.run_get_node(ArithmeticAddCalculation, **inputs).node


node = run(tasks.SUCCEED)
assert node.outputs.sum == 3 and node.get_detailed_job_info()["retval"] == 0, node.get_detailed_job_info()
print("succeeded:", node.get_scheduler_stdout())
print("failed:", run(tasks.FAIL).is_failed)
tasks.interrupt_when_hanging(os.getpid())
try:
    run(tasks.HANG)
except KilledError:
    print("cancelled: True")
