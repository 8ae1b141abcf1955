package org.partita.tests.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.client.JobRequest;
import org.partita.client.JobStatus;
import org.partita.client.Partita;
import org.partita.client.PartitaException;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class JavaLibrarySystemTest {
    private static final JobRequest HELD = JobRequest.script("#PBS -h\ntrue\n");

    private final RealCluster cluster;

    JavaLibrarySystemTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void theManualsExamplePrintsWhatTheManualSays() throws IOException {
        String page = Files.readString(CheckoutPaths.ROOT.resolve("docs/java.md"));
        cluster.write("Sweep.java", block(page, "java"));
        String setup = "eval \"$(partita env)\"; PATH='" + System.getProperty("java.home")
                + "/bin':$PATH; unset JAVA_TOOL_OPTIONS\n";
        assertThat(cluster.sh(setup + block(page, "sh"))).isEqualTo(block(page, "text"));
    }

    @Test
    void aProgramFollowsAJobAndUsesOtherRoutes() throws IOException {
        try (Partita partita = connect()) {
            String id = partita.submit(HELD.resource("mem", "2mb").resource("walltime", "90"));
            JobStatus held = partita.waitFor(id, Duration.ofMillis(100));
            assertThat(held.state()).isEqualTo('H');
            assertThat(held.bytes("Resource_List.mem")).hasValue(2 << 20);
            assertThat(held.duration("Resource_List.walltime")).contains(Duration.ofSeconds(90));
            assertThat(partita.list()).map(JobStatus::id).contains(id);
            assertThat(partita.list(Map.of("state", "R"))).map(JobStatus::id).doesNotContain(id);

            partita.request(
                    "POST",
                    "/api/v1/jobs/alter",
                    "{\"ids\": [\"" + id + "\"], \"attributes\": {\"Job_Name\": \"raw\"}}");
            assertThat(partita.get(id).name()).isEqualTo("raw");
            try (InputStream nodes = partita.stream("/api/v1/nodes")) {
                assertThat(new String(nodes.readAllBytes(), UTF_8)).contains("node2");
            }

            PartitaException unknown = assertThrows(PartitaException.class, () -> partita.delete("99999999", id));
            assertThat(unknown.code()).isEqualTo(15001);
            assertThat(partita.waitFor(id))
                    .matches(job -> job.isFinished()
                            && !job.succeeded()
                            && job.exitStatus().isEmpty());
        }
    }

    @Test
    void failuresNameTheirCause() {
        Partita partita = connect();
        assertThatThrownBy(() -> partita.submit(HELD.resource("ncpu", "1")))
                .isInstanceOf(PartitaException.class)
                .hasMessageContaining("did you mean ncpus");
        String id = partita.submit(JobRequest.command("true").attribute("Hold_Types", "u"));
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> partita.waitFor(id)).hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();
        partita.delete(id);
        partita.close();
        assertThatThrownBy(partita::list).hasMessageContaining("closed");
        assertThatThrownBy(() -> Partita.connect("head:15001", "t")).hasMessageContaining("expected a URL");
        try (Partita stranger = Partita.connect(cluster.url() + "/", "guess")) {
            assertThat(assertThrows(PartitaException.class, stranger::list).status())
                    .isEqualTo(401);
        }
    }

    private Partita connect() {
        return Partita.connect(cluster.url().toString(), cluster.sh("partita token create"));
    }

    private static String block(String page, String language) {
        return page.split("```" + language + "\n", 2)[1].split("\n```", 2)[0];
    }
}
