"""Takes the java command and the directory of Nextflow's jars."""
import os
import re
import sys

import tasks

JAVA, JARS = sys.argv[1:]
OPENED = ["lang", "io", "nio", "net", "util", "util.concurrent.locks", "util.concurrent.atomic", "nio.file.spi"]
NEXTFLOW = [JAVA, "-XX:TieredStopAtLevel=1", *(f"--add-opens=java.base/java.{name}=ALL-UNNAMED" for name in OPENED)]
NEXTFLOW += ["--add-opens=java.base/sun.nio.fs=ALL-UNNAMED", "-cp", f"{JARS}/*", "nextflow.cli.Launcher"]
os.environ.update(NXF_OFFLINE="true", NXF_HOME=f"{tasks.HERE}/nextflow", NXF_ANSI_LOG="false")
(tasks.HERE / "nextflow.config").write_text("executor { pollInterval = '1s'; queueStatInterval = '1s' }\n")


def run(command, copies, interrupted=False):
    """Several copies go as one array."""
    parameters = f"--copies {copies} --array {copies if copies > 1 else 0} --command".split()
    return tasks.run([*NEXTFLOW, "run", "tasks.nf", *parameters, command], interrupted)


status, output = run(tasks.SUCCEED, 2)
results = re.findall("output: (.*)", output)
assert status == 0 and len(results) == 2
print("succeeded:", *set(results))
status, output = run("outgrow", 8)
assert status == 0 and output.count("output: attempt 2") == 8
status, output = run(tasks.FAIL, 1)
print("failed:", status != 0 and "error exit status (3)" in output)
status, _ = run(tasks.HANG, 1, interrupted=True)
print("cancelled:", status != 0)
