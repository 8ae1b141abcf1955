package org.partita.mom;

import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Hardware;
import org.partita.core.error.Fatal;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Hangup;
import org.partita.core.home.IdleSettings;
import org.partita.core.home.Logs;
import org.partita.core.home.PbsConf;
import org.partita.core.home.ThisHost;
import org.partita.core.home.Version;
import org.partita.core.syntax.ForeignOptions;
import org.partita.core.wire.FromMom;
import org.partita.mom.config.ConfigFiles;
import org.partita.mom.contain.Cgroups;
import org.partita.mom.contain.Containment;
import org.partita.mom.launch.Site;
import org.partita.mom.machine.Machine;
import org.partita.mom.machine.Share;
import org.partita.mom.machine.Vnodes;
import org.partita.mom.spool.Spool;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

/** pbs_mom. It stays in the foreground, and its jobs go on when it is stopped or killed. */
public final class MomMain {

    private MomMain() {}

    public static void main(String[] args) {
        CommandLine line = commandLine();
        MomOptions options = line.getCommand();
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

    public static CommandLine commandLine() {
        CommandLine line =
                new CommandLine(new MomOptions()).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
        new ForeignOptions(line)
                .withoutEffect("nobody queries a mom for resources", "-a SECONDS")
                .withoutEffect("jobs are not checkpointed", "-C DIRECTORY")
                .withoutEffect("it logs in mom_logs/NODE", "-L FILE")
                .withoutEffect(
                        "a mom dials the address in pbs.conf, and listens on no port", "-M PORT", "-R PORT", "-S PORT")
                .withoutEffect("run it under nice, or set Nice= in its unit", "-n NICE")
                .refused("a mom reads mom_priv/config, and then mom_priv/NODE/config; put the lines there", "-c FILE")
                .refused("PBS_CONF_FILE chooses the home", "-d DIRECTORY")
                .refused("a mom's jobs outlive it; requeue them with qrerun", "-r")
                .refused("there are no vnode definition files; use --vnodes and qmgr", "-s ACTION");
        return line;
    }

    private static void serve(MomOptions options) {
        String node = options.node(() -> PbsConf.find(System.getenv()).home().hostName());
        Machine machine = Machine.discover(Path.of("/"));
        Share offer = options.offer(node, machine);
        List<Share> vnodes = Vnodes.divide(offer, options.vnodes);
        PbsConf conf = PbsConf.find(System.getenv());
        DaemonLock lock = DaemonLock.acquire(conf.home().momLock(node))
                .orElseThrow(() -> new Fatal("node " + node + " has a pbs_mom already; give this one another --name"));
        try {
            Logs.toDirectory(conf.home().momLogs(node));
            IdleSettings.in(conf.file()).forEach(LoggerFactory.getLogger(MomMain.class)::warn);
            Spool spool = Spool.open(conf.home(), node);
            String life = machine.boot() + "/" + spool.id();
            Cgroups cgroups = Cgroups.find(Path.of("/proc/self"), options.cgroups);
            Containment containment =
                    new Containment(offer, vnodes, cgroups, options.pinning(machine, offer), machine.usableCpus());
            LoggerFactory.getLogger(MomMain.class).info("Containment: {}", containment.summary());
            Hardware hardware = machine.hardware(offer, vnodes, life, containment.summary());
            ConfigFiles config = new ConfigFiles(conf.home(), node);
            Hangup.onSignal(config::get);
            Site site =
                    new Site(node, conf, machine.boot(), spool.hostNames(ThisHost.name()), spool.undelivered(), config);
            MomDaemon daemon = new MomDaemon(site, spool, hardware, containment);
            StopSignals.install(
                    conf, node, daemon::announceStop, () -> new FromMom.Stopped(node, hardware, spool.recordedRuns()));
            daemon.run();
        } finally {
            Reference.reachabilityFence(lock);
        }
    }

    private static void exit(int status, @Nullable String line) {
        System.err.println("pbs_mom: " + line);
        System.exit(status);
    }
}
