package org.partita.local;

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
import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import org.partita.server.os.SafeFiles;
import org.partita.server.security.tls.BlockingTlsClient;
import org.partita.server.security.tls.CertificateFingerprint;

/**
 * Joins this host to a cluster, by exchanging an invitation for the host's own credential. The invitation is sent only
 * to a server whose certificate comes from the pinned CA.
 */
record HostEnrolment(Home home, URI url, CertificateFingerprint fingerprint) {
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(40);

    /** Idempotent: a host that is still a member is left as it is, so the join command can be run again. */
    void enrol(String name, String invitation) {
        LocalCluster.requireShortPath(home);
        try {
            String ca = BlockingTlsClient.fetchPinnedCertificate(url, fingerprint)
                    .orElseThrow(
                            () -> new FatalException(
                                    "the server at " + url
                                            + " does not have the authority that --ca names, so the token was not sent; check the address, and the line"));
            HomeLock.initialise(home);
            HomeLock.withLock(home, () -> enrol(ca, name, invitation));
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    private HomeSettings enrol(String ca, String name, String invitation) {
        Optional<HomeSettings> earlier = HomeSettings.read(home);
        if (earlier.isPresent() && !earlier.get().isJoined()) {
            throw new FatalException(home.root() + " holds a cluster of its own; choose another --home");
        }
        try {
            BlockingHttpClient server = new BlockingHttpClient(url, Optional.of(ca), REQUEST_TIMEOUT);
            boolean isMember = earlier.isPresent()
                    && SafeFiles.read(home.caFile()).equals(Optional.of(ca))
                    && !server.send("GET", Api.OWN_HOST, home.readCredential()).isError();
            if (isMember && !name.equals(home.hostName())) {
                throw new FatalException("this host has joined as " + home.hostName()
                        + "; to rename it, first run 'partita host revoke " + home.hostName() + "' on the head node");
            }
            if (isMember && earlier.get().conf().url().equals(url)) {
                return earlier.get();
            }
            if (!new HomeProcesses(home).daemons().isEmpty()) {
                throw new FatalException(
                        "daemons are running with an earlier credential or address; run 'partita down' first");
            }
            String cluster = isMember ? earlier.get().server() : redeemInvitation(server, ca, name, invitation);
            HomeSettings settings = new HomeSettings(
                    home,
                    cluster,
                    url.getPort(),
                    earlier.map(HomeSettings::layout).orElse(NodeLayout.DEFAULT),
                    Optional.empty(),
                    new ClusterMembership(url.getHost(), true),
                    earlier.map(HomeSettings::failover).orElse(List.of()));
            settings.write();
            return settings;
        } catch (IOException e) {
            throw unreachable(e);
        }
    }

    /** Stores the host's credential, its name and the CA certificate, and returns the server's name. */
    private String redeemInvitation(BlockingHttpClient server, String ca, String name, String invitation)
            throws IOException {
        BlockingHttpClient.Response response =
                server.send("POST", Api.HOSTS + "?name=" + URLEncoder.encode(name, UTF_8), invitation);
        if (response.isError()) {
            throw new FatalException(response.errorMessage());
        }
        HostInfo.JoinResponse joinResponse = response.bodyAs(HostInfo.JoinResponse.class);
        SafeFiles.writeAtomically(home.credentialFile(), joinResponse.credential() + "\n", SafeFiles.PRIVATE_MODE);
        SafeFiles.writeAtomically(home.hostNameFile(), name + "\n", SafeFiles.PUBLIC_MODE);
        SafeFiles.writeAtomically(home.caFile(), ca, SafeFiles.PUBLIC_MODE);
        return joinResponse.server();
    }

    private FatalException unreachable(IOException e) {
        return new FatalException(
                "cannot reach " + url + " with TLS ("
                        + (e instanceof UnknownHostException ? "unknown name" : e.getMessage())
                        + "); check the address, and that the server is up",
                e);
    }
}
