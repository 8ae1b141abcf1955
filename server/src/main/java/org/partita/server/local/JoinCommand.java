package org.partita.server.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.server.trust.Pin;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "join",
        description = {
            "Makes this machine a compute or login host of a cluster, and starts its daemons.",
            "'partita init' and 'partita host invite' print the whole line."
        })
final class JoinCommand implements Runnable {
    private static final int LONGEST_TOKEN = 200;

    @Parameters(paramLabel = "URL", converter = Values.SecureUrl.class, description = "The server's address.")
    private @Nullable URI url;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            required = true,
            description = "The invitation. With -, it is read from standard input, where other users cannot see it.")
    private String token = "";

    @Option(
            names = "--ca",
            paramLabel = "sha256:HEX",
            required = true,
            converter = Values.Fingerprint.class,
            description = "The fingerprint of the cluster's certificate authority.")
    private @Nullable Pin ca;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "The name of this host and its node. Default: the machine's, without its domain.")
    private @Nullable String name;

    @Mixin
    private HomeOption option = new HomeOption();

    @Mixin
    private NodeOptions nodes = new NodeOptions();

    @Override
    public void run() {
        Home home = option.home();
        new Joining(home, requireNonNull(url), requireNonNull(ca))
                .enrol(name == null ? home.hostName() : name, secret());
        UpCommand.report(
                new LocalCluster(home, System.err).up(nodes.layout(null), new PortOption(), Optional.empty(), null));
    }

    private String secret() {
        try {
            String secret =
                    (token.equals("-") ? new String(System.in.readNBytes(LONGEST_TOKEN), UTF_8) : token).strip();
            if (!secret.matches("\\w+")) {
                throw new Fatal("that is no token; copy the line that 'partita host invite' prints");
            }
            return secret;
        } catch (IOException e) {
            throw new Fatal("cannot read the token from standard input: " + e.getMessage(), e);
        }
    }
}
