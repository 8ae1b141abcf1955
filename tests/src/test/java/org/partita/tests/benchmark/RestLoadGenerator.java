package org.partita.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.partita.core.api.Api;
import org.partita.core.api.ConfigEditRequest;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.json.Json;
import org.partita.core.link.VertxFactory;
import org.partita.tests.fixture.RealCluster;

/** Sends one user's requests to a cluster's port as fast as the server answers. */
final class RestLoadGenerator implements AutoCloseable {
    static final int CONNECTIONS = 200;

    private static final int JOBS_IN_BULK = 1000;

    private final Vertx vertx = VertxFactory.create();
    private final Context loop = vertx.getOrCreateContext();
    private final HttpClientAgent client;
    private final String authorization;

    RestLoadGenerator(RealCluster cluster) {
        client = vertx.createHttpClient(
                new HttpClientOptions()
                        .setDefaultHost(cluster.url().getHost())
                        .setDefaultPort(cluster.url().getPort()),
                new PoolOptions().setHttp1MaxSize(CONNECTIONS));
        authorization = "Bearer " + cluster.sh("partita token create");
    }

    /** Returns the body of a submission with a short script and the variables that qsub sends. */
    static String jobBody(String name, String queue, int walltime) {
        return """
                {"script": "#!/bin/sh\\n./simulate --steps 1000\\n", "attributes": {"Job_Name": "%s", "queue": "%s"},
                 "resources": {"select": "1:ncpus=1:mem=1gb", "walltime": %d},
                 "variables": {"PBS_O_WORKDIR": "/home/alice/project", "PBS_O_HOME": "/home/alice", "PBS_O_LOGNAME": "alice",
                  "PBS_O_PATH": "/usr/local/bin:/usr/bin:/bin", "PBS_O_SHELL": "/bin/bash", "PBS_O_SYSTEM": "Linux"}}""".formatted(name, queue, walltime);
    }

    void submitSingly(int jobs, String job) {
        Buffer body = Buffer.buffer(job);
        ConcurrentRepeater.times(jobs, CONNECTIONS, loop, index -> send(HttpMethod.POST, Api.JOBS, body));
    }

    /** Submits jobs that each have an idempotency key, as those of qsub do. */
    void submitWithKeys(int jobs, String job) {
        Buffer body = Buffer.buffer(job);
        ConcurrentRepeater.times(
                jobs,
                CONNECTIONS,
                loop,
                index -> send(
                        new RequestOptions()
                                .setMethod(HttpMethod.POST)
                                .setURI(Api.JOBS)
                                .putHeader(
                                        Api.IDEMPOTENCY_HEADER,
                                        UUID.randomUUID().toString()),
                        body));
    }

    /** Submits jobs in bulk. Their number must be a multiple of a thousand. */
    void submitInBulk(int jobs, IntFunction<String> job) {
        ConcurrentRepeater.times(jobs / JOBS_IN_BULK, 3, loop, page -> {
            String body = IntStream.range(page * JOBS_IN_BULK, (page + 1) * JOBS_IN_BULK)
                    .mapToObj(job)
                    .collect(Collectors.joining(",", "{\"jobs\": [", "]}"));
            return send(HttpMethod.POST, Api.BULK, Buffer.buffer(body))
                    .map(answer -> assertThat(answer.toString()).doesNotContain("\"error\""));
        });
    }

    /**
     * Creates or changes many objects. The function returns each request's path below the kind's collection, and its
     * body.
     */
    void configure(
            HttpMethod method,
            ObjectKind kind,
            int objects,
            IntFunction<Map.Entry<String, ConfigEditRequest>> request) {
        ConcurrentRepeater.times(objects, CONNECTIONS, loop, index -> {
            Map.Entry<String, ConfigEditRequest> each = request.apply(index);
            return send(method, Api.collectionPath(kind) + each.getKey(), Buffer.buffer(Json.bytes(each.getValue())));
        });
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private Future<Buffer> send(HttpMethod method, String path, Buffer body) {
        return send(new RequestOptions().setMethod(method).setURI(path), body);
    }

    private Future<Buffer> send(RequestOptions options, Buffer body) {
        return client.request(options)
                .compose(request -> request.putHeader("Authorization", authorization)
                        .send(body)
                        .compose(response -> response.body()
                                .compose(answer -> response.statusCode() < 300
                                        ? Future.succeededFuture(answer)
                                        : Future.failedFuture(answer.toString()))));
    }
}
