import os

from dask.distributed import Client
from dask_jobqueue import PBSCluster

import primes

JOBS = 3
with PBSCluster(
    cores=2,
    processes=1,
    memory="1GB",
    walltime="00:10:00",
    log_directory="logs",
    job_script_prologue=[f"cd {os.getcwd()}"],
    scheduler_options={"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"},
) as cluster, Client(cluster) as client:
    cluster.scale(jobs=JOBS)
    client.wait_for_workers(JOBS)
    workers = enumerate(client.nthreads())
    primes.report(client.gather([client.submit(primes.count, i, JOBS, workers=[worker]) for i, worker in workers]))
