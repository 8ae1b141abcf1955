package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.RealCluster;

/** Checks that nobody else can take a local cluster's port, and collect its tokens, while its server is down. */
class PlainPortTest {
    @Test
    void thePortIsHeldWhileAnyDaemonLivesAndTheLibraryTrustsNoOtherListener() throws IOException {
        try (RealCluster cluster = RealCluster.started("")) {
            int port = cluster.url().getPort();
            String token = cluster.sh("partita token create");
            for (String role : List.of("server", "agent")) {
                cluster.kill(role);
                assertThatThrownBy(() -> listen(port).close())
                        .as("without the " + role)
                        .isInstanceOf(BindException.class);
            }
            cluster.sh("partita up");
            List.of("server", "mom", "sched").forEach(cluster::kill);
            assertThatThrownBy(() -> listen(port).close()).isInstanceOf(BindException.class);
            cluster.sh("partita down");

            cluster.write("Ask.java", """
                    class Ask {
                        public static void main(String[] none) {
                            org.partita.client.Partita.fromEnvironment().list();
                        }
                    }""");
            try (ServerSocket other = listen(port)) {
                assertThat(cluster.attempt("eval \"$(partita env)\"; PARTITA_TOKEN=" + token + " '"
                                        + System.getProperty("java.home")
                                        + "/bin/java' -cp \"$PBS_HOME/installation/lib/*\" Ask.java")
                                .output())
                        .contains("PartitaException");
                other.setSoTimeout(1);
                assertThatThrownBy(other::accept).isInstanceOf(SocketTimeoutException.class);
            }
        }
    }

    private static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }
}
