package org.partita.server.local;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.partita.core.error.Fatal;
import org.partita.core.home.PbsConf;
import org.partita.server.process.Disk;
import org.partita.server.process.Wait;

/** A tour of a cluster, made with its real commands. */
final class Demo {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final List<String> JOB_NAMES = List.of("demo-hello", "demo-waits", "demo-urgent", "demo-wide");
    private static final String RESERVATION = "demo-slot";
    private static final Pattern RESERVED = Pattern.compile("Resv ID: (\\S+)\nReserve_Name = " + RESERVATION + "\n");
    private static final String SCRIPT = """
            #!/bin/sh
            #PBS -N demo-hello
            #PBS -j oe -o hello.out
            echo "Job $PBS_JOBID ran as $(id -un) from queue $PBS_QUEUE on $(cat "$PBS_NODEFILE")."
            """;

    private final PbsConf conf;
    private final Path directory;
    private final Console console;

    Demo(PbsConf conf) {
        this.conf = conf;
        this.directory = conf.home().root().resolve("demo");
        this.console = new Console(conf, directory);
    }

    void run() {
        Disk.replace(directory.resolve("hello.sh"), SCRIPT, Disk.PUBLIC);
        heading("Two partitions, each with its own scheduler: quick for short jobs, bulk with two priorities");
        DemoPartition.ALL.forEach(partition -> partition.setUp(console));
        deleteEarlierJobs();
        deleteEarlierReservation();
        fillBulk();
        runInQuick();
        routeReservations();
        heading("Every daemon is a process of its own");
        console.show("partita", "ps", "--home", conf.home().root().toString());
        suggest();
    }

    private void deleteEarlierJobs() {
        for (String name : JOB_NAMES) {
            // A job may finish before it is deleted, which is as good.
            console.run("qselect", "-N", name).lines().forEach(job -> console.attempt("qdel", job));
        }
    }

    private void deleteEarlierReservation() {
        RESERVED.matcher(console.run("pbs_rstat", "-f"))
                .results()
                .forEach(found -> console.attempt("pbs_rdel", found.group(1)));
    }

    private void fillBulk() {
        heading("One job takes both nodes of bulk. The next two wait, and the urgent one will go first");
        await(sleeper("demo-wide", "batch", "2:ncpus=4"), "job_state = R");
        String waiting = sleeper("demo-waits", "batch", "2:ncpus=4,walltime=3:00");
        sleeper("demo-urgent", "urgent", "1:ncpus=4,walltime=3:00");
        await(waiting, "comment = Not Running");
        console.show("qstat", "-sw");
    }

    private void runInQuick() {
        heading("Meanwhile quick runs a job at once, and refuses a long one");
        await(console.show("qsub", "-q", "debug", "hello.sh"), "job_state = F");
        console.show("cat", "hello.out");
        console.showFailure("qsub", "-q", "debug", "-l", "walltime=2:00:00", "hello.sh");
    }

    private void routeReservations() {
        heading("A reservation names no scheduler. All are asked, and the one that can start it soonest gets it");
        String queue = reserve(2).split("\\.", 2)[0];
        console.show("pbs_rstat");
        console.show("qmgr", "-c", "list queue " + queue + " partition");
        heading("If none can hold it, each says why");
        reserve(3);
    }

    private String reserve(int nodes) {
        return console.show(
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

    private String sleeper(String name, String queue, String select) {
        return console.show("qsub", "-N", name, "-q", queue, "-l", "select=" + select, "--", "/bin/sleep", "120");
    }

    private void await(String job, String line) {
        if (!Wait.until(
                PATIENCE, () -> console.attempt("qstat", "-xfw", job).output().contains(line))) {
            throw new Fatal("job " + job + " does not reach '" + line + "'; see why with: qstat -xf " + job);
        }
    }

    private void suggest() {
        heading("The cluster is still running. Try:");
        System.out.println("    " + Shell.enter(conf));
        System.out.print("""
                    partita web                    # a link to the dashboard
                    qstat -s                       # the jobs, and why each one waits
                    qdel $(qselect -N demo-wide)   # frees bulk for the urgent job
                    echo hostname | qsub -q debug  # a job of your own
                    qmgr -c 'list partition'
                    partita down                   # stops everything and keeps the data
                """);
    }

    private static void heading(String text) {
        System.out.println("\n== " + text);
    }
}
