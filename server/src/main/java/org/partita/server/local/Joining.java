package org.partita.server.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.partita.core.api.Api;
import org.partita.core.api.HostInfo;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.server.process.Disk;
import org.partita.server.trust.Pin;
import org.partita.server.trust.Tls;

/** Trades an invitation for a host's own credential. The invitation goes only to a server that the pinned authority vouches for. */
record Joining(Home home, URI url, Pin pin) {
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    /** A host that is still a member stays as it is, so the line can be run again. */
    void enrol(String name, String invitation) {
        LocalCluster.requireShortPath(home);
        try {
            String ca = Tls.find(url, pin)
                    .orElseThrow(
                            () -> new Fatal(
                                    "the server at " + url
                                            + " does not have the authority that --ca names, so the token was not sent; check the address, and the line"));
            HomeLock.claim(home);
            HomeLock.holding(home, () -> enrol(ca, name, invitation));
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private Setup enrol(String ca, String name, String invitation) {
        Optional<Setup> earlier = Setup.read(home);
        if (earlier.isPresent() && !earlier.get().isJoined()) {
            throw new Fatal(home.root() + " holds a cluster of its own; choose another --home");
        }
        try {
            Enquirer server = new Enquirer(url, Optional.of(ca), PATIENCE);
            boolean isMember = earlier.isPresent()
                    && Disk.read(home.caFile()).equals(Optional.of(ca))
                    && !server.ask("GET", Api.OWN_HOST, home.readCredential()).isRefusal();
            if (isMember && !name.equals(home.hostName())) {
                throw new Fatal("this host has joined as " + home.hostName()
                        + "; to rename it, first run 'partita host revoke " + home.hostName() + "' on the head node");
            }
            if (isMember && earlier.get().conf().url().equals(url)) {
                return earlier.get();
            }
            if (!new Census(home).daemons().isEmpty()) {
                throw new Fatal("daemons are running with an earlier credential or address; run 'partita down' first");
            }
            String cluster = isMember ? earlier.get().server() : admit(server, ca, name, invitation);
            Setup setup = new Setup(
                    home,
                    cluster,
                    url.getPort(),
                    earlier.map(Setup::layout).orElse(Layout.DEFAULT),
                    Optional.empty(),
                    new Membership(url.getHost(), true),
                    earlier.map(Setup::failover).orElse(List.of()));
            setup.write();
            return setup;
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** Returns the server's name. */
    private String admit(Enquirer server, String ca, String name, String invitation) throws IOException {
        Enquirer.Answer answer = server.ask("POST", Api.HOSTS + "?name=" + URLEncoder.encode(name, UTF_8), invitation);
        if (answer.isRefusal()) {
            throw new Fatal(answer.why());
        }
        HostInfo.Welcome welcome = answer.as(HostInfo.Welcome.class);
        Disk.replace(home.credentialFile(), welcome.credential() + "\n", Disk.PRIVATE);
        Disk.replace(home.nameFile(), name + "\n", Disk.PUBLIC);
        Disk.replace(home.caFile(), ca, Disk.PUBLIC);
        return welcome.server();
    }

    private Fatal unreachable(IOException e) {
        return new Fatal(
                "cannot reach " + url + " with TLS ("
                        + (e instanceof UnknownHostException ? "unknown name" : e.getMessage())
                        + "); check the address, and that the server is up",
                e);
    }
}
