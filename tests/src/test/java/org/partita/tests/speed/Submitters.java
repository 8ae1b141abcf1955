package org.partita.tests.speed;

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
import org.partita.core.api.Reconfiguration;
import org.partita.core.cluster.Kind;
import org.partita.core.json.Json;
import org.partita.core.link.Loops;
import org.partita.tests.fixture.Cluster;

/** One user's programs, which send requests to a cluster's port as fast as it answers. */
final class Submitters implements AutoCloseable {
    static final int CONNECTIONS = 200;

    private static final int JOBS_IN_BULK = 1000;

    private final Vertx vertx = Loops.create();
    private final Context loop = vertx.getOrCreateContext();
    private final HttpClientAgent client;
    private final String authorization;

    Submitters(Cluster cluster) {
        client = vertx.createHttpClient(
                new HttpClientOptions()
                        .setDefaultHost(cluster.url().getHost())
                        .setDefaultPort(cluster.url().getPort()),
                new PoolOptions().setHttp1MaxSize(CONNECTIONS));
        authorization = "Bearer " + cluster.sh("partita token create");
    }

    /** The body of a submission with a short script and the variables that qsub sends. */
    static String job(String name, String queue, int walltime) {
        return """
                {"script": "#!/bin/sh\\n./simulate --steps 1000\\n", "attributes": {"Job_Name": "%s", "queue": "%s"},
                 "resources": {"select": "1:ncpus=1:mem=1gb", "walltime": %d},
                 "variables": {"PBS_O_WORKDIR": "/home/alice/project", "PBS_O_HOME": "/home/alice", "PBS_O_LOGNAME": "alice",
                  "PBS_O_PATH": "/usr/local/bin:/usr/bin:/bin", "PBS_O_SHELL": "/bin/bash", "PBS_O_SYSTEM": "Linux"}}""".formatted(name, queue, walltime);
    }

    void submitSingly(int jobs, String job) {
        Buffer body = Buffer.buffer(job);
        Repeat.times(jobs, CONNECTIONS, loop, index -> send(HttpMethod.POST, Api.JOBS, body));
    }

    /** Each has an idempotency key, as qsub's have. */
    void submitWithKeys(int jobs, String job) {
        Buffer body = Buffer.buffer(job);
        Repeat.times(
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

    /** Takes a multiple of a thousand jobs. */
    void submitInBulk(int jobs, IntFunction<String> job) {
        Repeat.times(jobs / JOBS_IN_BULK, 3, loop, page -> {
            String body = IntStream.range(page * JOBS_IN_BULK, (page + 1) * JOBS_IN_BULK)
                    .mapToObj(job)
                    .collect(Collectors.joining(",", "{\"jobs\": [", "]}"));
            return send(HttpMethod.POST, Api.BULK, Buffer.buffer(body))
                    .map(answer -> assertThat(answer.toString()).doesNotContain("\"error\""));
        });
    }

    /** Makes or changes many objects. The function gives the path below their kind, and the body. */
    void configure(HttpMethod method, Kind kind, int objects, IntFunction<Map.Entry<String, Reconfiguration>> request) {
        Repeat.times(objects, CONNECTIONS, loop, index -> {
            Map.Entry<String, Reconfiguration> each = request.apply(index);
            return send(method, Api.collection(kind) + each.getKey(), Buffer.buffer(Json.bytes(each.getValue())));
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
