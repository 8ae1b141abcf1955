package org.partita.core.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.partita.core.error.Fatal;

/** The layout of a cluster's home directory, PBS_HOME. */
public record Home(Path root) {
    public Home {
        root = root.toAbsolutePath().normalize();
    }

    public Path confFile() {
        return root.resolve("pbs.conf");
    }

    /** The secret with which this host's daemons and agent prove themselves. Only the home's owner can read it. */
    public Path credentialFile() {
        return root.resolve("host.key");
    }

    public String readCredential() {
        try {
            return Files.readString(credentialFile()).strip();
        } catch (IOException e) {
            throw new Fatal("cannot read " + credentialFile() + "; run this as the owner of " + root, e);
        }
    }

    /** The certificate of the cluster's authority, by which this host knows a server. A cluster without TLS has none. */
    public Path caFile() {
        return root.resolve("ca.pem");
    }

    /** Holds the name under which this host has joined a cluster. */
    public Path nameFile() {
        return root.resolve("host.name");
    }

    /** What the cluster calls this host. */
    public String hostName() {
        try {
            return Files.exists(nameFile()) ? Files.readString(nameFile()).strip() : ThisHost.name();
        } catch (IOException e) {
            throw new Fatal("cannot read " + nameFile() + "; let every user read it", e);
        }
    }

    public Path serverPriv() {
        return root.resolve("server_priv");
    }

    public Path accountingLog() {
        return serverPriv().resolve("accounting");
    }

    public Path smtpPasswordFile() {
        return serverPriv().resolve("smtp.password");
    }

    public Path serverLock() {
        return serverPriv().resolve("server.lock");
    }

    /** Where this host's programs reach the server. They never send a secret to its port. */
    public Path serverSocket() {
        return root.resolve("server.sock");
    }

    public Path serverLogs() {
        return root.resolve("server_logs");
    }

    public Path agentPriv() {
        return root.resolve("agent_priv");
    }

    public Path agentLock() {
        return agentPriv().resolve("agent.lock");
    }

    public Path agentSocket() {
        return root.resolve("agent.sock");
    }

    public Path agentLogs() {
        return root.resolve("agent_logs");
    }

    /** Holds one directory for each mom of this host. */
    public Path moms() {
        return root.resolve("mom_priv");
    }

    public Path momPriv(String node) {
        return moms().resolve(node);
    }

    /** Left by a mom that was stopped on purpose, for its stop notifier and for a server of this home. */
    public Path momStopped(String node) {
        return momPriv(node).resolve("stopped");
    }

    /** Says from when the node's jobs must not run without a mom. */
    public Path requeueDeadline(String node) {
        return momPriv(node).resolve("requeue_deadline");
    }

    /** Left by partita down, which ends this host's jobs along with their moms, until a mom starts. */
    public Path endingJobs() {
        return moms().resolve(".ending_jobs");
    }

    public Path momLock(String node) {
        return momPriv(node).resolve("mom.lock");
    }

    /** Holds one directory for each run that the mom knows. */
    public Path momJobs(String node) {
        return momPriv(node).resolve("jobs");
    }

    /** A run's shepherd holds this lock while it lives. SIGTERM makes it end the run as interrupted. */
    public static Path shepherdLock(Path runDirectory) {
        return runDirectory.resolve("shepherd.lock");
    }

    public Path momLogs(String node) {
        return root.resolve("mom_logs").resolve(node);
    }

    /** Holds a lock for each running scheduler, NAME.lock, since its sched_priv can be anywhere. */
    public Path schedLocks() {
        return root.resolve("sched_locks");
    }

    public Path schedLock(String sched) {
        return schedLocks().resolve(sched + ".lock");
    }

    /** Holds what each daemon writes to stdout and stderr. */
    public Path consoleLogs() {
        return root.resolve("console_logs");
    }

    /** Holds the cluster's own PostgreSQL data and socket. */
    public Path datastore() {
        return root.resolve("datastore");
    }
}
