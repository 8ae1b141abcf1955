package org.partita.server.local;

import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;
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
            converter = Values.Address.class,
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
        Optional<Setup> earlier = Setup.read(home);
        String chosen = Optional.ofNullable(address)
                .or(() -> earlier.map(Setup::membership).map(Membership::address))
                .orElseGet(InitCommand::onlyAddress);
        // Whoever can run a job as a manager on the head node is one.
        Layout layout = (earlier.isEmpty() ? Layout.NO_NODES : Layout.DEFAULT).with(nodes.layout(null));
        PbsConf conf = new LocalCluster(home, System.err)
                .up(layout, port, database.url(), new Membership(chosen, false), failover.urls())
                .conf();
        String line = new Console(conf, home.root()).run("partita", "host", "invite");
        System.out.println("Partita is up at " + conf.url() + ". " + Shell.howToUse(conf));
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
                throw new Fatal("say with --address where other hosts reach this one; it has "
                        + (all.isEmpty() ? "no IPv4 address" : String.join(" and ", all)));
            }
            return all.get(0);
        } catch (SocketException e) {
            throw new Fatal("cannot find this host's address; give it with --address", e);
        }
    }
}
