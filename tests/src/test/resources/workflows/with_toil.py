import os
import subprocess

from toil.common import Toil
from toil.exceptions import FailedJobsException
from toil.job import Job

import tasks


def shell(command):
    return subprocess.check_output(command, shell=True, text=True).strip()


def run(name, command):
    arguments = f"{name} --batchSystem torque --retryCount 0 --statePollingWait 1 --workDir {tasks.HERE}"
    with Toil(Job.Runner.getDefaultArgumentParser().parse_args(arguments.split())) as toil:
        return toil.start(Job.wrapFn(shell, command, memory="1G", cores=2, disk="1M"))


if __name__ == "__main__":
    print("succeeded:", run("succeeding", tasks.SUCCEED))
    try:
        run("failing", tasks.FAIL)
    except FailedJobsException as failure:
        print("failed:", "exit status 3" in str(failure))
    tasks.interrupt_when_hanging(os.getpid())
    try:
        run("cancelled", tasks.HANG)
    except KeyboardInterrupt:
        print("cancelled: True")
