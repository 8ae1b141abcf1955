package org.partita.mom;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.mom.launch.ShepherdFields;

/** With the default node_fail_requeue, jobs are suspended 280 seconds after a server can have lost the node. */
class ServerReachabilityProbeTest {
    private RequeueDeadline deadline;
    private ServerReachabilityProbe watch;
    private long now;

    @BeforeEach
    void hearFromTheServer(@TempDir Path spool) throws IOException {
        deadline = new RequeueDeadline(spool.resolve("deadline"));
        deadline.renew(310);
        now = kept().number("monotonic_millis", 0) - 280_000;
        watch = new ServerReachabilityProbe(deadline, () -> now, List.of());
        watch.serverAnswered();
    }

    @Test
    void silenceSuspendsJobsEvenIfTheLinkSeemsOpenAndOnlyAServerEndsThat() throws IOException {
        pass(279, false);
        assertThat(suspends()).isFalse();
        pass(1, false);
        assertThat(suspends()).isTrue();
        pass(600, true);
        assertThat(suspends()).isTrue();
        deadline.renew(310);
        assertThat(suspends()).isFalse();
    }

    @Test
    void aServerThatIsStoppedSuspendsNothingAndALaterCutGetsTheFullDelay() throws IOException {
        watch.linkClosed();
        pass(60, false);
        pass(3600, true);
        pass(265, false);
        assertThat(suspends()).isFalse();
        pass(15, false);
        assertThat(suspends()).isTrue();
    }

    @Test
    void aNetworkThatComesBackForAMomentDoesNotMoveTheDeadline() throws IOException {
        pass(200, false);
        pass(5, true);
        pass(75, false);
        assertThat(suspends()).isTrue();
    }

    @Test
    void aNewMomKeepsTheDeadlineOfTheLast() throws IOException {
        now += 100_000;
        watch = new ServerReachabilityProbe(deadline, () -> now, List.of());
        pass(179, false);
        assertThat(suspends()).isFalse();
        pass(1, false);
        assertThat(suspends()).isTrue();
    }

    @Test
    void aSilentStandbyDoesNotCountOnceAServerHasAnswered() throws IOException {
        watch.linkClosed();
        assertThat(watch.beginProbe()).isTrue();
        watch.serverAnswered();
        watch.endProbe(false);
        assertThat(kept().first("cut_off_millis")).isEmpty();
    }

    @Test
    void nothingIsSuspendedIfTheServerNeverRequeues() {
        deadline.renew(0);
        pass(600, false);
        assertThat(deadline.file()).doesNotExist();
    }

    @Test
    void anAddressAnswersIfItAcceptsOrRefuses() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket frozen = new ServerSocket(0, 1, loopback);
                Socket stopped = new Socket();
                SilentPort cutOff = new SilentPort()) {
            stopped.bind(new InetSocketAddress(loopback, 0));
            assertThat(List.of(frozen.getLocalPort(), stopped.getLocalPort()))
                    .allMatch(port -> ServerReachabilityProbe.answers(URI.create("https://127.0.0.1:" + port)));
            assertThat(ServerReachabilityProbe.answers(cutOff.url())).isFalse();
        }
    }

    private void pass(int seconds, boolean isReachable) {
        for (int second = 0; second < seconds; second++) {
            now += 1000;
            if (watch.beginProbe()) {
                watch.endProbe(isReachable);
            }
        }
    }

    private boolean suspends() throws IOException {
        return now >= kept().number("cut_off_millis", Long.MAX_VALUE);
    }

    private ShepherdFields kept() throws IOException {
        return ShepherdFields.parse(Files.readAllBytes(deadline.file()));
    }
}
