package org.partita.local;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;
import org.partita.server.os.Polling;
import org.partita.server.os.SafeFiles;

/** A tour of a cluster, made with its real commands. */
final class DemoTour {
    private static final Duration JOB_TIMEOUT = Duration.ofSeconds(60);
    private static final List<String> JOB_NAMES = List.of("demo-hello", "demo-waits", "demo-urgent", "demo-wide");
    private static final String RESERVATION = "demo-slot";
    private static final Pattern RESERVATION_LISTING =
            Pattern.compile("Resv ID: (\\S+)\nReserve_Name = " + RESERVATION + "\n");
    private static final String SCRIPT = """
            #!/bin/sh
            #PBS -N demo-hello
            #PBS -j oe -o hello.out
            echo "Job $PBS_JOBID ran as $(id -un) from queue $PBS_QUEUE on $(cat "$PBS_NODEFILE")."
            """;

    private final PbsConf conf;
    private final Path directory;
    private final ClusterCommandRunner commands;

    DemoTour(PbsConf conf) {
        this.conf = conf;
        this.directory = conf.home().root().resolve("demo");
        this.commands = new ClusterCommandRunner(conf, directory);
    }

    void run() {
        SafeFiles.writeAtomically(directory.resolve("hello.sh"), SCRIPT, SafeFiles.PUBLIC_MODE);
        printHeading("Two partitions, each with its own scheduler: quick for short jobs, bulk with two priorities");
        DemoPartition.ALL.forEach(partition -> partition.setUp(commands));
        deleteEarlierJobs();
        deleteEarlierReservation();
        fillBulk();
        runInQuick();
        routeReservations();
        printHeading("Every daemon is a process of its own");
        commands.runAndPrint("partita", "ps", "--home", conf.home().root().toString());
        printNextSteps();
    }

    private void deleteEarlierJobs() {
        for (String name : JOB_NAMES) {
            // The job may finish before it is deleted, so a failure of qdel is ignored.
            commands.run("qselect", "-N", name).lines().forEach(job -> commands.tryRun("qdel", job));
        }
    }

    private void deleteEarlierReservation() {
        RESERVATION_LISTING
                .matcher(commands.run("pbs_rstat", "-f"))
                .results()
                .forEach(found -> commands.tryRun("pbs_rdel", found.group(1)));
    }

    private void fillBulk() {
        printHeading("One job takes both nodes of bulk. The next two wait, and the urgent one will go first");
        awaitStatusLine(submitSleepJob("demo-wide", "batch", "2:ncpus=4"), "job_state = R");
        String waiting = submitSleepJob("demo-waits", "batch", "2:ncpus=4,walltime=3:00");
        submitSleepJob("demo-urgent", "urgent", "1:ncpus=4,walltime=3:00");
        awaitStatusLine(waiting, "comment = Not Running");
        commands.runAndPrint("qstat", "-sw");
    }

    private void runInQuick() {
        printHeading("Meanwhile quick runs a job at once, and refuses a long one");
        awaitStatusLine(commands.runAndPrint("qsub", "-q", "debug", "hello.sh"), "job_state = F");
        commands.runAndPrint("cat", "hello.out");
        commands.runAndPrintFailure("qsub", "-q", "debug", "-l", "walltime=2:00:00", "hello.sh");
    }

    private void routeReservations() {
        printHeading("A reservation names no scheduler. All are asked, and the one that can start it soonest gets it");
        String queue = reserve(2).split("\\.", 2)[0];
        commands.runAndPrint("pbs_rstat");
        commands.runAndPrint("qmgr", "-c", "list queue " + queue + " partition");
        printHeading("If none can hold it, each says why");
        reserve(3);
    }

    private String reserve(int nodes) {
        return commands.runAndPrint(
                "pbs_rsub",
                "-I",
                "30",
                "-N",
                RESERVATION,
                "--earliest",
                "-D",
                "5:00",
                "-l",
                "select=" + nodes + ":ncpus=4,place=scatter");
    }

    private String submitSleepJob(String name, String queue, String select) {
        return commands.runAndPrint(
                "qsub", "-N", name, "-q", queue, "-l", "select=" + select, "--", "/bin/sleep", "120");
    }

    private void awaitStatusLine(String job, String line) {
        if (!Polling.until(
                JOB_TIMEOUT,
                () -> commands.tryRun("qstat", "-xfw", job).output().contains(line))) {
            throw new FatalException("job " + job + " does not reach '" + line + "'; see why with: qstat -xf " + job);
        }
    }

    private void printNextSteps() {
        printHeading("The cluster is still running. Try:");
        System.out.println("    " + ShellCommandLines.evalEnvLine(conf));
        System.out.print("""
                    partita web                    # a link to the dashboard
                    qstat -s                       # the jobs, and why each one waits
                    qdel $(qselect -N demo-wide)   # frees bulk for the urgent job
                    echo hostname | qsub -q debug  # a job of your own
                    qmgr -c 'list partition'
                    partita down                   # stops everything and keeps the data
                """);
    }

    private static void printHeading(String text) {
        System.out.println("\n== " + text);
    }
}
