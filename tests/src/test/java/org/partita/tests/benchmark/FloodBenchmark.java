package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.client.http.ClientCredential;
import org.partita.client.http.ConnectionPool;
import org.partita.core.api.Api;
import org.partita.core.home.PbsConf;
import org.partita.core.json.Json;
import org.partita.core.link.VertxFactory;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;

/**
 * Measures one user's latency while another user keeps many connections busy, and the throughput that the flooding user
 * gets.
 */
class FloodBenchmark {
    private static final int CONNECTIONS = 1000;
    private static final Duration MEASUREMENT_TIME = Duration.ofSeconds(8);
    private static final String HELD = "{'command': ['true'], 'attributes': {'Hold_Types': 'u'}}";

    @Test
    void flood() {
        Vertx vertx = VertxFactory.create();
        try (RealCluster cluster = RealCluster.started("--nodes 1")) {
            RestTestClient victim = RestTestClient.vouchingFor(cluster, "victim");
            String me = System.getProperty("user.name");
            RestTestClient owner = RestTestClient.vouchingFor(cluster, me);
            String job = owner.submit(HELD);
            owner.send("POST", "jobs/bulk", "{'jobs': [" + String.join(",", Collections.nCopies(1000, HELD)) + "]}");
            ApiClient flooder = new ConnectionPool(vertx, PbsConf.read(cluster.home.resolve("pbs.conf")))
                    .clientFor(ClientCredential.token(owner.send("POST", "tokens", "{}")
                            .json()
                            .get("token")
                            .asText()));
            Runnable probe =
                    () -> assertThat(victim.get("jobs/" + job).status()).isEqualTo(200);
            ApiRequest listing = ApiRequest.get(Api.JOBS).withQuery("fields", "job_state,Job_Name,queue");
            ApiRequest submission = ApiRequest.post(Api.JOBS, Json.read(HELD.replace('\'', '"'), JsonNode.class));
            measure("warming up", flooder, listing, 4, probe);
            measure("no flood", flooder, listing, 0, probe);
            measure("listings of 1,000 jobs", flooder, listing, CONNECTIONS, probe);
            measure("submissions, warming up", flooder, submission, CONNECTIONS, probe);
            measure("submissions", flooder, submission, CONNECTIONS, probe);
        } finally {
            vertx.close().await();
        }
    }

    private static void measure(String label, ApiClient flooder, ApiRequest request, int connections, Runnable probe) {
        long end = System.nanoTime() + MEASUREMENT_TIME.toNanos();
        LongAdder done = new LongAdder();
        ExecutorService readers = Executors.newFixedThreadPool(8);
        List<CompletableFuture<?>> loops = Stream.<CompletableFuture<?>>generate(
                        () -> repeat(flooder, request, end, done, readers))
                .limit(connections)
                .toList();
        List<Double> millis = new ArrayList<>();
        for (long before = System.nanoTime(); before < end; before = System.nanoTime()) {
            probe.run();
            millis.add((System.nanoTime() - before) / 1e6);
        }
        long rate = done.sum() / MEASUREMENT_TIME.toSeconds();
        loops.forEach(CompletableFuture::join);
        readers.shutdown();
        Collections.sort(millis);
        System.out.printf(
                "%s: %d a second; the other user's median %.1f ms, 95th percentile %.1f ms, of %d%n",
                label, rate, millis.get(millis.size() / 2), millis.get(millis.size() * 95 / 100), millis.size());
    }

    private static CompletableFuture<Void> repeat(
            ApiClient flooder, ApiRequest request, long end, LongAdder done, Executor readers) {
        return flooder.sendAsync(request)
                .thenComposeAsync(
                        response -> {
                            try (InputStream body = response.stream()) {
                                body.transferTo(OutputStream.nullOutputStream());
                            } catch (IOException e) {
                                throw new UncheckedIOException(e);
                            }
                            done.increment();
                            return System.nanoTime() < end
                                    ? repeat(flooder, request, end, done, readers)
                                    : CompletableFuture.completedFuture(null);
                        },
                        readers);
    }
}
