from pysqa import QueueAdapter

import tasks

TEMPLATE = """#!/bin/sh
#PBS -N {{job_name}}
#PBS -l select=1:ncpus=2
#PBS -j oe -o output
cd "$PBS_O_WORKDIR"
{{command}}
"""
queue = QueueAdapter(queue_type="TORQUE")


def submit(name, command):
    directory = str(tasks.HERE / name)
    return queue.submit_job(job_name=name, working_directory=directory, command=command, submission_template=TEMPLATE)


def wait_for(job):
    tasks.wait_until(lambda: queue.get_status_of_job(job) is None)


wait_for(submit("succeeding", tasks.SUCCEED))
print("succeeded:", (tasks.HERE / "succeeding/output").read_text())

# pysqa reads no exit status: a job that fails just leaves the list.
failing = submit("failing", tasks.FAIL)
wait_for(failing)
print("failed:", queue.get_status_of_jobs([failing]) == ["finished"])

hanging = submit("cancelled", tasks.HANG)
tasks.wait_until(tasks.is_hanging)
row = queue.get_queue_status().set_index("jobid").loc[hanging]
assert (row.jobname, row.status, row.working_directory) == ("cancelled", "running", f"{tasks.HERE}/cancelled"), row
queue.delete_job(hanging)
wait_for(hanging)
print("cancelled: True")
