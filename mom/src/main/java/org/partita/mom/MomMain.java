package org.partita.mom;

import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.error.FatalException;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.IgnoredPbsConfKeys;
import org.partita.core.home.LogSetup;
import org.partita.core.home.PbsConf;
import org.partita.core.home.SignalHandlers;
import org.partita.core.home.ThisHost;
import org.partita.core.home.Version;
import org.partita.core.syntax.UnsupportedDaemonOptions;
import org.partita.core.wire.FromMom;
import org.partita.mom.config.MomConfigFiles;
import org.partita.mom.contain.CgroupHierarchies;
import org.partita.mom.contain.JobContainment;
import org.partita.mom.launch.NodeContext;
import org.partita.mom.machine.LocalMachine;
import org.partita.mom.machine.OfferedResources;
import org.partita.mom.machine.VnodeSplitter;
import org.partita.mom.spool.MomSpool;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;

/** The entry point of pbs_mom. It stays in the foreground, and its jobs keep running when it is stopped or killed. */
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
                System.out.println(Version.VERSION_LINE);
            } else {
                serve(options);
            }
        } catch (CommandLine.ParameterException e) {
            exit(2, e.getMessage() + "; see pbs_mom --help");
        } catch (FatalException e) {
            exit(1, e.getMessage());
        }
    }

    public static CommandLine commandLine() {
        CommandLine line =
                new CommandLine(new MomOptions()).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
        new UnsupportedDaemonOptions(line)
                .ignoreWithWarning("nobody queries a mom for resources", "-a SECONDS")
                .ignoreWithWarning("jobs are not checkpointed", "-C DIRECTORY")
                .ignoreWithWarning("it logs in mom_logs/NODE", "-L FILE")
                .ignoreWithWarning(
                        "a mom dials the address in pbs.conf, and listens on no port", "-M PORT", "-R PORT", "-S PORT")
                .ignoreWithWarning("run it under nice, or set Nice= in its unit", "-n NICE")
                .refuse("a mom reads mom_priv/config, and then mom_priv/NODE/config; put the lines there", "-c FILE")
                .refuse("PBS_CONF_FILE chooses the home", "-d DIRECTORY")
                .refuse("a mom's jobs outlive it; requeue them with qrerun", "-r")
                .refuse("there are no vnode definition files; use --vnodes and qmgr", "-s ACTION");
        return line;
    }

    private static void serve(MomOptions options) {
        String node =
                options.nodeName(() -> PbsConf.find(System.getenv()).home().hostName());
        LocalMachine machine = LocalMachine.discover(Path.of("/"));
        OfferedResources offered = options.offeredResources(node, machine);
        List<OfferedResources> vnodes = VnodeSplitter.split(offered, options.vnodes);
        PbsConf conf = PbsConf.find(System.getenv());
        DaemonLock lock = DaemonLock.acquire(conf.home().momLock(node))
                .orElseThrow(() ->
                        new FatalException("node " + node + " has a pbs_mom already; give this one another --name"));
        try {
            LogSetup.toDirectory(conf.home().momLogs(node));
            IgnoredPbsConfKeys.warningsFor(conf.file()).forEach(LoggerFactory.getLogger(MomMain.class)::warn);
            MomSpool spool = MomSpool.open(conf.home(), node);
            String incarnation = machine.bootId() + "/" + spool.id();
            CgroupHierarchies cgroups = CgroupHierarchies.discover(Path.of("/proc/self"), options.cgroups);
            JobContainment containment = new JobContainment(
                    offered, vnodes, cgroups, options.pinningCondition(machine, offered), machine.usableCpus());
            LoggerFactory.getLogger(MomMain.class).info("Containment: {}", containment.summary());
            NodeHardware hardware = machine.hardware(offered, vnodes, incarnation, containment.summary());
            MomConfigFiles config = new MomConfigFiles(conf.home(), node);
            SignalHandlers.register(config::get);
            NodeContext context = new NodeContext(
                    node,
                    conf,
                    machine.bootId(),
                    spool.recordHostName(ThisHost.name()),
                    spool.undeliveredDirectory(),
                    config);
            MomDaemon daemon = new MomDaemon(context, spool, hardware, containment);
            StopSignalHandler.install(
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
