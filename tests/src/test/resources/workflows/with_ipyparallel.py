import signal
import subprocess

import ipyparallel

import tasks


def failure_of(result):
    try:
        result.get()
    except ipyparallel.RemoteError as error:
        return str(error)


cluster = ipyparallel.Cluster(controller="pbs", engines="pbs", n=2, controller_ip="127.0.0.1")
with cluster as client:
    outputs = client[:].apply_sync(subprocess.check_output, tasks.SUCCEED.split(), text=True)
    assert len(outputs) == 2, outputs
    print("succeeded:", *set(outputs))
    print("failed:", "exit status 3" in failure_of(client[0].apply(subprocess.check_call, tasks.FAIL.split())))

    hanging = client[0].apply(subprocess.check_call, tasks.HANG.split())
    tasks.wait_until(tasks.is_hanging)
    cluster.signal_engines_sync(int(signal.SIGINT))
    print("cancelled:", "KeyboardInterrupt" in failure_of(hanging))
