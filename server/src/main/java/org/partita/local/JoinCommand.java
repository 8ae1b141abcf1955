package org.partita.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.server.security.tls.CertificateFingerprint;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "join",
        description = {
            "Makes this machine a compute host, a login host or a standby server of a cluster, and starts its daemons.",
            "'partita init' and 'partita host invite' print the whole line."
        })
final class JoinCommand implements Runnable {
    private static final int MAX_TOKEN_BYTES = 200;

    @Parameters(paramLabel = "URL", converter = OptionConverters.SecureUrl.class, description = "The server's address.")
    private @Nullable URI url;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            required = true,
            description = "The invitation, or - to read it from standard input. Other users can see arguments.")
    private String token = "";

    @Option(
            names = "--ca",
            paramLabel = "sha256:HEX",
            required = true,
            converter = OptionConverters.Fingerprint.class,
            description = "The fingerprint of the cluster's certificate authority.")
    private @Nullable CertificateFingerprint ca;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The name of this host and its node. Default: the machine's, without its domain.")
    private @Nullable String name;

    @Mixin
    private HomeOption option = new HomeOption();

    @Mixin
    private NodeOptions nodes = new NodeOptions();

    @Mixin
    private FailoverOption failover = new FailoverOption();

    @Option(
            names = "--standby",
            paramLabel = "URL",
            converter = OptionConverters.SecureUrl.class,
            description = "Runs a server here too, at this one of the --failover addresses. It needs --db.")
    private @Nullable URI standby;

    @Mixin
    private DatabaseOption database = new DatabaseOption();

    @Override
    public void run() {
        Home home = option.home();
        List<URI> others = failover.urls();
        if ((standby != null) != database.url().isPresent()) {
            throw new FatalException("--standby and --db go together: a standby needs the active server's database");
        }
        if (standby != null && (others == null || !others.contains(standby))) {
            // Otherwise the active server would keep answering when it is cut off, and no host would fail over to this
            // one.
            throw new FatalException("the active server must know of its standby; there, run 'partita up --failover "
                    + standby + "', and 'partita host invite' for a new line");
        }
        new HostEnrolment(home, requireNonNull(url), requireNonNull(ca))
                .enrol(name == null ? home.hostName() : name, readToken());
        LocalCluster cluster = new LocalCluster(home, System.err);
        UpCommand.printSummary(
                standby == null
                        ? cluster.up(nodes.layout(null), new PortOption(), Optional.empty(), null, others)
                        : cluster.up(
                                NodeLayout.NO_NODES.overriddenBy(nodes.layout(null)),
                                new PortOption(standby.getPort()),
                                database.url(),
                                new ClusterMembership(standby.getHost(), false),
                                Stream.concat(Stream.of(url), requireNonNull(others).stream())
                                        .filter(other -> !other.equals(standby))
                                        .toList()));
    }

    private String readToken() {
        try {
            String secret =
                    (token.equals("-") ? new String(System.in.readNBytes(MAX_TOKEN_BYTES), UTF_8) : token).strip();
            if (!secret.matches("\\w+")) {
                throw new FatalException("that is no token; copy the whole line that 'partita host invite' prints");
            }
            return secret;
        } catch (IOException e) {
            throw new FatalException("cannot read the token from standard input: " + e.getMessage(), e);
        }
    }
}
