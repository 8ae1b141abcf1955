"""What the drivers share. Each prints how its tool saw the three tasks end."""
import os
import signal
import subprocess
import threading
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUCCEED, FAIL, HANG = (f"{HERE}/task.sh {kind}" for kind in ("succeed", "fail", "hang"))


def wait_until(condition):
    while not condition():
        time.sleep(0.2)


def is_hanging():
    return (HERE / "hanging").exists()


def interrupt_when_hanging(pid):
    """Presses Ctrl-C."""

    def interrupt():
        wait_until(is_hanging)
        os.kill(pid, signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()


def run(command, interrupted=False):
    """Gives the exit status and all output."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        if interrupted:
            interrupt_when_hanging(process.pid)
        output = process.communicate()[0]
    print(output, flush=True)
    return process.returncode, output
