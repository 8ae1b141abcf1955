package org.partita.mom;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Hardware;
import org.partita.core.error.Fatal;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Hangup;
import org.partita.core.home.Logs;
import org.partita.core.home.PbsConf;
import org.partita.core.home.ThisHost;
import org.partita.core.home.Version;
import org.partita.mom.config.ConfigFiles;
import org.partita.mom.launch.Site;
import org.partita.mom.spool.Spool;
import picocli.CommandLine;

/** pbs_mom. It stays in the foreground, and its jobs go on when it is stopped or killed. */
public final class MomMain {

    private MomMain() {}

    public static void main(String[] args) {
        MomOptions options = new MomOptions();
        CommandLine line = new CommandLine(options).setExpandAtFiles(false);
        try {
            line.parseArgs(args);
            if (options.help) {
                line.usage(System.out);
            } else if (options.version) {
                System.out.println(Version.LINE);
            } else {
                serve(options);
            }
        } catch (CommandLine.ParameterException e) {
            exit(2, e.getMessage() + "; see pbs_mom --help");
        } catch (Fatal e) {
            exit(1, e.getMessage());
        }
    }

    private static void serve(MomOptions options) {
        String node = options.node();
        Machine machine = Machine.discover();
        int ncpus = options.ncpus(machine);
        long memBytes = options.memBytes(machine);
        PbsConf conf = PbsConf.find(System.getenv());
        DaemonLock lock = DaemonLock.acquire(conf.home().momLock(node))
                .orElseThrow(() -> new Fatal("node " + node + " has a pbs_mom already; give this one another --name"));
        try {
            Logs.toDirectory(conf.home().momLogs(node));
            Spool spool = Spool.open(conf.home(), node);
            String life = machine.boot() + "/" + spool.id();
            Hardware hardware = new Hardware(node, "linux", machine.cpus(), ncpus, memBytes, Version.FULL, life);
            ConfigFiles config = new ConfigFiles(conf.home(), node);
            Hangup.onSignal(config::get);
            Site site =
                    new Site(node, conf, machine.boot(), spool.hostNames(ThisHost.name()), spool.undelivered(), config);
            new MomDaemon(site, spool, hardware).run();
        } finally {
            Reference.reachabilityFence(lock);
        }
    }

    private static void exit(int status, @Nullable String line) {
        System.err.println("pbs_mom: " + line);
        System.exit(status);
    }
}
