package org.partita.local;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = {
            "Makes this machine the head of a cluster of many hosts, and starts it with TLS.",
            "Prints the line that joins each other host."
        })
final class InitCommand implements Runnable {
    @Mixin
    private HomeOption option = new HomeOption();

    @Option(
            names = "--address",
            paramLabel = "IP|NAME",
            converter = OptionConverters.Address.class,
            description = "Where other hosts reach this one. Default: its IPv4 address, if it has only one.")
    private @Nullable String address;

    @Mixin
    private PortOption port = new PortOption();

    @Mixin
    private DatabaseOption database = new DatabaseOption();

    @Mixin
    private NodeOptions nodes = new NodeOptions();

    @Mixin
    private FailoverOption failover = new FailoverOption();

    @Override
    public void run() {
        Home home = option.home();
        Optional<HomeSettings> earlier = HomeSettings.read(home);
        String chosen = Optional.ofNullable(address)
                .or(() -> earlier.map(HomeSettings::membership).map(ClusterMembership::address))
                .orElseGet(InitCommand::onlyAddress);
        // The head node runs no jobs by default, because anyone who can run a job there under a manager's name is a
        // manager.
        NodeLayout layout =
                (earlier.isEmpty() ? NodeLayout.NO_NODES : NodeLayout.DEFAULT).overriddenBy(nodes.layout(null));
        PbsConf conf = new LocalCluster(home, System.err)
                .up(layout, port, database.url(), new ClusterMembership(chosen, false), failover.urls())
                .conf();
        String line = new ClusterCommandRunner(conf, home.root()).run("partita", "host", "invite");
        System.out.println("Partita is up at " + conf.url() + ". " + ShellCommandLines.howToUse(conf));
        System.out.println("Within an hour, run this on each compute host, and with --no-mom on each login host:");
        System.out.print("    " + line);
    }

    private static String onlyAddress() {
        try {
            List<String> all = NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(each ->
                            each instanceof Inet4Address && !each.isLoopbackAddress() && !each.isLinkLocalAddress())
                    .map(InetAddress::getHostAddress)
                    .sorted()
                    .toList();
            if (all.size() != 1) {
                throw new FatalException("say with --address where other hosts reach this one; it has "
                        + (all.isEmpty() ? "no IPv4 address" : String.join(" and ", all)));
            }
            return all.get(0);
        } catch (SocketException e) {
            throw new FatalException("cannot find this host's address; give it with --address", e);
        }
    }
}
