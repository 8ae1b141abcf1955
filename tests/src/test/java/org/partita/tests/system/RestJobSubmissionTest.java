package org.partita.tests.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.api.Api;
import org.partita.core.job.Script;
import org.partita.core.json.Json;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/** Tests submitting and listing jobs over REST, as programs do it. */
@ExtendWith(SharedFixtures.class)
class RestJobSubmissionTest {
    private static final String SCRIPT =
            "\uFEFF#!/bin/sh\r\n#PBS -h -N first -j oe -o logs/ -v 'A=\"x,y\"' # note\r\n#PBS -N second -l select=2:ncpus=1 \\\r\n#PBS -l walltime=10:00 -J 1-4%2 -a 209901011200 -P lab -W umask=027\r\ntrue\r\n#PBS -p 5\r\n";

    private final RealCluster cluster;
    private final RestTestClient rest;

    RestJobSubmissionTest(RealCluster cluster) {
        this.cluster = cluster;
        rest = RestTestClient.of(cluster);
    }

    @AfterEach
    void deleteJobs() {
        cluster.deleteAllJobs();
    }

    @Test
    void directivesMeanWhatTheyMeanToQsub() throws IOException {
        Files.writeString(cluster.work.resolve("directed.sh"), SCRIPT);
        JsonNode byQsub = described(cluster.sh("qsub directed.sh"));
        JsonNode byRest =
                described(rest.submit(script(SCRIPT, "'variables': {'PBS_O_WORKDIR': '" + cluster.work + "'}")));

        for (String part : List.of(
                "Job_Name",
                "Hold_Types",
                "Join_Path",
                "Resource_List",
                "Execution_Time",
                "project",
                "Priority",
                "umask",
                "array_indices_submitted",
                "max_run_subjobs",
                "Variable_List/A")) {
            assertThat(byRest.requiredAt("/" + part)).as(part).isEqualTo(byQsub.requiredAt("/" + part));
        }
        assertThat(byRest.get("Output_Path").asText()).contains(cluster.work + "/logs/");
    }

    @Test
    void attributesBeatDirectivesAndMayBeTyped() {
        JsonNode job = described(
                rest.submit(
                        script(
                                SCRIPT,
                                "'attributes': {'job_name': 'mine', 'Priority': 1e+02, 'Rerunable': false, 'Mail_Users': ['a', 'b']}, 'resources': {'WALLTIME': 60.0}, 'variables': {'A': 'z'}")));

        assertThat(Stream.of(
                                "/Job_Name",
                                "/Priority",
                                "/Rerunable",
                                "/Resource_List/walltime",
                                "/Resource_List/ncpus",
                                "/Variable_List/A")
                        .map(part -> job.at(part).asText()))
                .containsExactly("mine", "100", "false", "00:01:00", "2", "z");
    }

    @Test
    void aDirectiveRepeatsTheFailedSubjobsOfAnArray() {
        String array = rest.submit("{'script': '#PBS -h -J 1-4'}");
        cluster.sh("qdel '" + array.replace("[]", "[2-3]") + "'");

        assertThat(described(rest.submit("{'script': '#PBS -h -J failed:" + array + "'}"))
                        .get("array_indices_submitted")
                        .asText())
                .isEqualTo("2-3");
    }

    @Test
    void whatQsubHasLeftUnreadStaysSo() {
        String id = cluster.sh("printf '#PBS -P lab\\n' | qsub -h -C ''");

        assertThat(described(id).get("project").asText()).isNotEqualTo("lab");
        assertThat(described(rest.submit("{'script': '#PBS -P lab\\n#X -h -P own', 'directive_prefix': '#X'}"))
                        .get("project")
                        .asText())
                .isEqualTo("own");
    }

    @Test
    void bulkKeepsItsOrderRefusesJobsSinglyAndCanBeRepeated() {
        List<String> jobs = new ArrayList<>(Collections.nCopies(60, "{'script': '#PBS -h'}"));
        jobs.addAll(
                1,
                List.of(
                        "{'script': '\\n#PBS -Y'}",
                        "{'script': '#PBS -W block=true'}",
                        "{'script': '#PBS -v UNSET'}",
                        "{'script': '#PBS -l ncpu=1'}"));
        String body = "{'jobs': " + jobs + "}";
        RestTestClient keyed = rest.withHeader(Api.IDEMPOTENCY_HEADER, "bulk");
        JsonNode results = keyed.send("POST", "jobs/bulk", body).json().get("results");

        assertThat(results.findValuesAsText("id")).hasSize(60).isEqualTo(ids("jobs"));
        assertThat(IntStream.rangeClosed(1, 4)
                        .mapToObj(i -> results.get(i).at("/error/hint").asText()))
                .zipSatisfy(
                        List.of("line 2", "?wait=", "UNSET is not set", "did you mean ncpus"),
                        (hint, cause) -> assertThat(hint).contains(cause));
        assertThat(keyed.send("POST", "jobs/bulk", body).json().get("results")).isEqualTo(results);
        assertThat(rest.send("POST", "jobs/bulk", "{'jobs': " + Collections.nCopies(1001, "{}") + "}")
                        .status())
                .isEqualTo(413);
    }

    @Test
    void pagesOfAnySizeAddUpToTheListing() {
        List<String> made = Stream.of("", "-J 1-3", "", "-J 5-6", "")
                .map(array -> rest.submit("{'script': '#PBS -h -N paged " + array + "'}"))
                .toList();
        cluster.sh("qdel '" + made.get(2) + "' '" + made.get(1).replace("[]", "[2]") + "'");

        Map.of(
                        "name=paged",
                        4,
                        "name=paged&history=true",
                        5,
                        "name=paged&history=true&subjobs=true",
                        10,
                        "array=" + made.get(1).replace("[]", ""),
                        3)
                .forEach((query, count) -> {
                    for (int limit = 1; limit <= 5; limit++) {
                        assertThat(paged("jobs?fields=id&" + query, limit))
                                .hasSize(count)
                                .isEqualTo(ids("jobs?" + query));
                    }
                });
    }

    @Test
    void aSearchFindsLiveAndFinishedJobsNewestFirst() {
        List<String> made = Stream.of("Sought-É", "other", "unSOUGHT", "sought_é", "so")
                .map(name -> rest.submit("{'script': '#PBS -h -N " + name + "'}"))
                .toList();
        cluster.sh("qdel " + made.get(0) + " " + made.get(1) + " " + made.get(2));
        Map.of("soUGHt", List.of(3, 2, 0), "sought_", List.of(3), "T-%C3%A9", List.of(0), made.get(1), List.of(1))
                .forEach((text, found) -> {
                    for (int limit = 1; limit <= 3; limit++) {
                        assertThat(paged("jobs?fields=id&history=1&newest_first=1&search=" + text, limit))
                                .isEqualTo(found.stream().map(made::get).toList());
                    }
                });
        assertThat(rest.get("jobs?newest_first=1&subjobs=1").text()).contains("does not go with");
    }

    @Test
    void filtersNarrowAListing() {
        String held = rest.submit("{'script': '#PBS -h -N sift-a -P lab -A grant'}");
        String failed = rest.submit("{'script': '#PBS -N sift-b -S /bin/sh -j oe -o /dev/null\\nexit 1'}");
        JsonNode end = rest.get("jobs/" + failed + "?wait=50").json();
        long at = end.get("history_timestamp").longValue();
        String node = end.get("exec_vnode").asText().replaceAll("^\\(|:.*", "");

        Map.of(
                        "history=1",
                        List.of(held, failed),
                        "name=sift-a,other",
                        List.of(held),
                        "project=lab&history=1",
                        List.of(held),
                        "account=grant&history=1",
                        List.of(held),
                        "succeeded=false&node=" + node,
                        List.of(failed),
                        "succeeded=true",
                        List.of(),
                        "finished_since=" + at,
                        List.of(failed),
                        "finished_before=" + at,
                        List.of(),
                        "submitted_before=" + (at + 1),
                        List.of(held),
                        "submitted_since=" + (at + 1),
                        List.of())
                .forEach((query, ids) -> assertThat(ids("jobs?name_prefix=sift-&" + query))
                        .as(query)
                        .isEqualTo(ids));
    }

    @Test
    void aParentsChildrenAreListedLiveOrFinished() {
        String parent = rest.submit("{'script': '#PBS -h'}");
        String child = "{'script': '#PBS -h -W parent=%s'}";
        String live = rest.submit(child.formatted(parent));
        String deleted = rest.submit(child.formatted(parent));
        String grandchild = rest.submit(child.formatted(live));
        rest.send("POST", "jobs/alter", "{'ids': ['" + live + "'], 'attributes': {'Job_Name': 'renamed'}}");
        rest.send("POST", "jobs/delete", "{'ids': ['" + deleted + "']}");

        assertThat(ids("jobs?parent=" + parent)).containsExactly(live);
        assertThat(ids("jobs?history=true&parent=" + parent)).containsExactly(live, deleted);
        assertThat(ids("jobs/" + parent + "/tree?history=true")).containsExactly(parent, live, deleted, grandchild);
        assertThat(rest.get("jobs?parent=nobody").status()).isEqualTo(400);
    }

    @Test
    void aWaitEndsWhenItsSubjobIsDeletedBeforeItStarts() {
        String subjob = rest.submit("{'script': '#PBS -h -J 1-2'}").replace("[]", "[1]");
        String path = "jobs/" + URLEncoder.encode(subjob, UTF_8);
        CompletableFuture<JsonNode> end =
                CompletableFuture.supplyAsync(() -> rest.get(path + "?wait=300").json());
        rest.get(path + "?wait=1");
        rest.send("POST", "jobs/delete", "{'ids': ['" + subjob + "']}");

        assertThat(end)
                .succeedsWithin(Duration.ofSeconds(20))
                .matches(job -> job.get("job_state").asText().equals("X"));
    }

    private List<String> paged(String query, int limit) {
        List<String> ids = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = rest.get(query + "&limit=" + limit + cursor).json();
            assertThat(page.get("jobs")).hasSizeLessThanOrEqualTo(limit);
            ids.addAll(page.findValuesAsText("id"));
            cursor = page.has("next_cursor")
                    ? "&cursor=" + page.get("next_cursor").asText()
                    : null;
        }
        return ids;
    }

    private List<String> ids(String query) {
        return rest.get(query).json().get("jobs").findValuesAsText("id");
    }

    private JsonNode described(String id) {
        return rest.get("jobs/" + id.replace("[]", "")).json();
    }

    private static String script(String text, String rest) {
        return "{'script_base64': " + Json.text(Script.of(text)) + ", " + rest + "}";
    }
}
