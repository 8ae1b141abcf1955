package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.OpenApiDocument;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EventStreamTest {
    private final RealCluster cluster;
    private final RestTestClient rest;

    EventStreamTest(RealCluster cluster) {
        this.cluster = cluster;
        rest = RestTestClient.of(cluster);
    }

    @Test
    void followingFromAListingMissesNothingAndResumes() {
        long listed = revision("jobs");
        String id = rest.submit("{'script': '#PBS -h -N told -S /bin/sh -j oe -o /dev/null\\nexit 2'}");
        List<JsonNode> events;
        try (Stream<JsonNode> stream = rest.events("job=" + id + "&after=" + listed)) {
            cluster.sh("qrls " + id);
            events = stream.limit(4).toList();
        }

        assertThat(events)
                .map(event -> event.get("action").asText() + " "
                        + event.at("/job/job_state").asText())
                .containsExactly("submitted H", "released Q", "started R", "finished F");
        JsonNode job = rest.get("jobs/" + id).json();
        assertThat(events.get(3).get("job").properties())
                .hasSize(7)
                .allMatch(field -> field.getValue().equals(job.get(field.getKey())));
        OpenApiDocument document = OpenApiDocument.of(cluster);
        document.assertMatchesSchema(document.json().at("/components/schemas/ClusterEvent"), events.get(3));
        assertThat(first(
                        rest.withHeader(
                                "Last-Event-ID", events.get(1).get("revision").asText()),
                        "kind=job&after=0",
                        2))
                .containsExactly("job " + id + " started", "job " + id + " finished");
    }

    @Test
    void itTellsOfObjectsAndReservations() {
        long listed = revision("queues");
        String node = rest.get("nodes").json().at("/nodes/0/name").asText();
        cluster.qmgr("create queue told queue_type=execution");
        cluster.qmgr("delete queue told");
        cluster.sh("pbsnodes -o " + node + " && pbsnodes -r " + node);
        assertThat(first(rest, "kind=queue,node&after=" + listed, 3))
                .containsExactly("queue told created", "queue told deleted gone", "node " + node + " changed");

        String id = rest.send(
                        "POST",
                        "reservations?wait=20",
                        "{'start': 4000000000, 'duration': 60, 'resources': {'ncpus': 1}}")
                .json()
                .get("id")
                .asText();
        rest.send("DELETE", "reservations/" + id, "");
        try (Stream<JsonNode> stream = rest.events("kind=reservation&after=" + listed)) {
            assertThat(stream.filter(event -> event.get("removed").asBoolean())
                            .findFirst()
                            .orElseThrow()
                            .get("id")
                            .asText())
                    .isEqualTo(id);
        }
        assertThat(first(rest, "kind=sched&action=came_up&after=0", 1)).containsExactly("sched default came_up");
    }

    @Test
    void eachCallerGetsOnlyWhatTheyMaySee() {
        RestTestClient other = RestTestClient.vouchingFor(cluster, "someone");
        long listed = revision("reservations");
        String id = rest.submit("{'script': '#PBS -h -J 1-2'}");
        cluster.deleteAllJobs();
        cluster.qmgr("create hook told");
        cluster.qmgr("delete hook told");
        cluster.qmgr("set server query_other_jobs=false");
        try {
            assertThat(first(other, "kind=job,hook,server&after=" + listed, 1))
                    .singleElement()
                    .asString()
                    .startsWith("server ");
            assertThat(first(rest, "kind=hook&after=" + listed, 1)).containsExactly("hook told created");
        } finally {
            cluster.qmgr("unset server query_other_jobs");
        }
        assertThat(first(other, "user=" + System.getProperty("user.name") + "&after=" + listed, 1))
                .containsExactly("job " + id + " submitted");
    }

    @Test
    void aRevisionThatNeverWasIsRefused() {
        RestTestClient.Response response = rest.get("events?after=999999999999");

        assertThat(response.status()).isEqualTo(410);
        assertThat(response.text()).contains("list again");
    }

    private long revision(String listing) {
        return rest.get(listing).json().required("revision").longValue();
    }

    private static List<String> first(RestTestClient reader, String query, int count) {
        try (Stream<JsonNode> stream = reader.events(query)) {
            return stream.limit(count)
                    .map(event ->
                            event.get("kind").asText() + " " + event.get("id").asText() + " "
                                    + event.get("action").asText()
                                    + (event.get("removed").asBoolean() ? " gone" : ""))
                    .toList();
        }
    }
}
