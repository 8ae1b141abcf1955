package org.partita.core.home;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.partita.core.error.FatalException;

/** The layout of a cluster's home directory, PBS_HOME. */
public record Home(Path root) {
    public Home {
        root = root.toAbsolutePath().normalize();
    }

    public Path confFile() {
        return root.resolve("pbs.conf");
    }

    /**
     * The file with the secret by which this host's daemons and agent authenticate. Only the home's owner can read it.
     */
    public Path credentialFile() {
        return root.resolve("host.key");
    }

    public String readCredential() {
        try {
            return Files.readString(credentialFile()).strip();
        } catch (IOException e) {
            throw new FatalException("cannot read " + credentialFile() + "; run this as the owner of " + root, e);
        }
    }

    /**
     * The certificate of the cluster's certificate authority, with which this host verifies a server. A cluster without
     * TLS has none.
     */
    public Path caFile() {
        return root.resolve("ca.pem");
    }

    /** The file with the name under which this host joined a cluster. */
    public Path hostNameFile() {
        return root.resolve("host.name");
    }

    /** Returns the name by which the cluster knows this host. */
    public String hostName() {
        try {
            return Files.exists(hostNameFile())
                    ? Files.readString(hostNameFile()).strip()
                    : ThisHost.name();
        } catch (IOException e) {
            throw new FatalException("cannot read " + hostNameFile() + "; let every user read it", e);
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

    /**
     * The Unix socket on which this host's programs reach the server. They never send a secret to its plain TCP port.
     */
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
    public Path momPrivRoot() {
        return root.resolve("mom_priv");
    }

    public Path momPriv(String node) {
        return momPrivRoot().resolve(node);
    }

    /**
     * The marker file that a mom leaves when it is stopped on purpose. Its stop notifier and a server of this home read
     * it.
     */
    public Path momStoppedMarker(String node) {
        return momPriv(node).resolve("stopped");
    }

    /** The file with the deadline after which the node's jobs must not keep running without a mom. */
    public Path requeueDeadlineFile(String node) {
        return momPriv(node).resolve("requeue_deadline");
    }

    /**
     * The marker file of partita down, which ends this host's jobs along with their moms. It stays until a mom starts.
     */
    public Path endingJobsMarker() {
        return momPrivRoot().resolve(".ending_jobs");
    }

    public Path momLock(String node) {
        return momPriv(node).resolve("mom.lock");
    }

    /** Holds one directory for each run that the mom knows. */
    public Path momJobs(String node) {
        return momPriv(node).resolve("jobs");
    }

    /**
     * The lock that a run's shepherd holds while it is alive. SIGTERM makes the shepherd end the run as interrupted.
     */
    public static Path shepherdLock(Path runDirectory) {
        return runDirectory.resolve("shepherd.lock");
    }

    public Path momLogs(String node) {
        return root.resolve("mom_logs").resolve(node);
    }

    /**
     * Holds a lock file, NAME.lock, for each running scheduler. The locks are kept here because a scheduler's
     * sched_priv can be anywhere.
     */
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
