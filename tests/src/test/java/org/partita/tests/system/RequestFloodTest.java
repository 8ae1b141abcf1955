package org.partita.tests.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.error.InputLimit;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/** Tests throttling: one user exhausts every limit that they can, and another user is still served. */
@ExtendWith(SharedFixtures.class)
class RequestFloodTest {
    private static final int MAX_QUEUED_LARGE_BODIES = 32;

    private final RealCluster cluster;
    private final RestTestClient flooder;
    private final List<Socket> sockets = new ArrayList<>();

    RequestFloodTest(RealCluster cluster) {
        this.cluster = cluster;
        flooder = RestTestClient.vouchingFor(cluster, "flooder");
    }

    @AfterEach
    void closeSockets() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        cluster.deleteAllJobs();
    }

    private Socket beginRequest(String token, String request, int bodyBytes) {
        return send("%s HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
                .formatted(request, token, bodyBytes));
    }

    private Socket send(String text) {
        try {
            Socket socket = new Socket(cluster.url().getHost(), cluster.url().getPort());
            sockets.add(socket);
            socket.getOutputStream().write(text.getBytes(UTF_8));
            return socket;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void waitsTakeNoTurnsAndOnlyAFullLineIsRefused() throws IOException {
        String token = flooder.send("POST", "tokens", "{'expires_in': 600}")
                .json()
                .get("token")
                .asText();
        String job = cluster.sh("qsub -h job.sh");
        for (int i = 0; i < 200; i++) {
            beginRequest(token, "GET /api/v1/jobs/" + job + "?wait=300", 0);
        }
        assertThat(flooder.get("jobs/" + job).status()).isEqualTo(200);

        // The first request takes this user's whole quota of body bytes, the next ones fill the user's queue, and the
        // last is refused.
        for (int i = 0; i < 1 + MAX_QUEUED_LARGE_BODIES + 1; i++) {
            beginRequest(token, "POST /api/v1/jobs", 16 << 20);
        }
        RealCluster.eventually(() -> assertThat(sockets)
                .anyMatch(socket -> receivedText(socket).matches("(?si).* 429 .*retry-after: 1\r.*")));
        cluster.write("large.sh", "#".repeat(1 << 20));
        cluster.sh("qsub -h large.sh && qstat");

        closeSockets();
        assertThat(flooder.send("POST", "jobs/delete", "{'ids': []}" + " ".repeat(1 << 20))
                        .status())
                .isEqualTo(200);
    }

    @Test
    void headersCountAsABodyDoesWhetherOrNotTheyAreFinished() throws IOException {
        String token = flooder.send("POST", "tokens", "{'expires_in': 600}")
                .json()
                .get("token")
                .asText();
        String wait = "GET /api/v1/jobs/" + cluster.sh("qsub -h job.sh") + "?wait=300";
        String padding = "\r\nPadding: " + "x".repeat(1_000_000);
        // With its padding, each request counts as nearly a thousand waits. They are sent one at a time, because the
        // limit on pending connections would close some if they came together.
        RealCluster.eventually(() -> {
            beginRequest(token + padding, wait, 0);
            assertThat(sockets).anyMatch(socket -> receivedText(socket).contains(" 429 "));
        });
        Socket wordy = beginRequest(token + "\r\nA: b".repeat(100), wait, 0);
        RealCluster.eventually(() -> assertThat(receivedText(wordy))
                .contains(InputLimit.REQUEST_HEADERS.refusal().line()));

        // With a heap of 512 MiB, the server has room for eight pending connections of this size.
        Socket oldest = send(wait + " HTTP/1.1" + padding);
        for (int i = 0; i < 9; i++) {
            send(wait + " HTTP/1.1" + padding);
        }
        awaitDisconnect(oldest);
        cluster.sh("qstat");
    }

    /** Waits until the server closes the connection. If it had bytes unread, the client sees a reset. */
    private static void awaitDisconnect(Socket socket) throws IOException {
        socket.setSoTimeout((int) RealCluster.TIMEOUT.toMillis());
        try {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        } catch (SocketException e) {
            assertThat(e).hasMessageContaining("reset");
        }
    }

    private static String receivedText(Socket socket) {
        try {
            return new String(
                    socket.getInputStream().readNBytes(socket.getInputStream().available()), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
