import tasks

SUBMIT = "qsub -l select=1:ncpus={threads}:mem={resources.mem_mb}mb"
SNAKEMAKE = ["snakemake", "--jobs", "2", "--cluster", SUBMIT, "--cluster-cancel", "qdel"]

status, _ = tasks.run([*SNAKEMAKE, "succeed.out"])
assert status == 0
print("succeeded:", (tasks.HERE / "succeed.out").read_text())
status, output = tasks.run([*SNAKEMAKE, "fail.out"])
print("failed:", status != 0 and "Error executing rule task on cluster" in output)
status, output = tasks.run([*SNAKEMAKE, "hang.out"], interrupted=True)
print("cancelled:", status != 0 and "Terminating processes on user request" in output)
