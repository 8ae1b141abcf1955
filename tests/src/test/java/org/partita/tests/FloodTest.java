package org.partita.tests;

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
import org.partita.core.error.Limit;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Rest;
import org.partita.tests.fixture.Shared;

/** One user fills every bound that they can, and another is served. */
@ExtendWith(Shared.class)
class FloodTest {
    private static final int LARGE_BODIES_IN_LINE = 32;

    private final Cluster cluster;
    private final Rest flooder;
    private final List<Socket> sockets = new ArrayList<>();

    FloodTest(Cluster cluster) {
        this.cluster = cluster;
        flooder = Rest.vouchingFor(cluster, "flooder");
    }

    @AfterEach
    void hangUp() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        cluster.deleteAllJobs();
    }

    private Socket begin(String token, String request, int bodyBytes) {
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
            begin(token, "GET /api/v1/jobs/" + job + "?wait=300", 0);
        }
        assertThat(flooder.get("jobs/" + job).status()).isEqualTo(200);

        // The first has all of this user's room, the next ones fill their line, and the last is one too many.
        for (int i = 0; i < 1 + LARGE_BODIES_IN_LINE + 1; i++) {
            begin(token, "POST /api/v1/jobs", 16 << 20);
        }
        Cluster.eventually(() ->
                assertThat(sockets).anyMatch(socket -> arrived(socket).matches("(?si).* 429 .*retry-after: 1\r.*")));
        cluster.write("large.sh", "#".repeat(1 << 20));
        cluster.sh("qsub -h large.sh && qstat");

        hangUp();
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
        // Each counts as nearly a thousand waits. They come one by one, since the lobby would cut some of a crowd.
        Cluster.eventually(() -> {
            begin(token + padding, wait, 0);
            assertThat(sockets).anyMatch(socket -> arrived(socket).contains(" 429 "));
        });
        Socket wordy = begin(token + "\r\nA: b".repeat(100), wait, 0);
        Cluster.eventually(() -> assertThat(arrived(wordy))
                .contains(Limit.REQUEST_HEADERS.refusal().line()));

        // The lobby of a heap of 512 MiB holds eight.
        Socket oldest = send(wait + " HTTP/1.1" + padding);
        for (int i = 0; i < 9; i++) {
            send(wait + " HTTP/1.1" + padding);
        }
        awaitCut(oldest);
        cluster.sh("qstat");
    }

    /** A connection that is cut with bytes unread is reset. */
    private static void awaitCut(Socket socket) throws IOException {
        socket.setSoTimeout((int) Cluster.PATIENCE.toMillis());
        try {
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        } catch (SocketException e) {
            assertThat(e).hasMessageContaining("reset");
        }
    }

    private static String arrived(Socket socket) {
        try {
            return new String(
                    socket.getInputStream().readNBytes(socket.getInputStream().available()), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
