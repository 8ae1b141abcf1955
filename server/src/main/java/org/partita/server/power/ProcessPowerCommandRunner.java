package org.partita.server.power;

import io.vertx.core.Context;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.partita.core.home.FileTrustCheck;
import org.partita.core.process.DaemonThreadPools;
import org.partita.core.process.SiteProgram;

/** Runs each power command as a process, and waits for it on a thread of its own. */
public final class ProcessPowerCommandRunner implements PowerCommandRunner {
    private final ExecutorService threads = DaemonThreadPools.create(2 * MAX_CONCURRENT, "power");
    private final Context loop;

    public ProcessPowerCommandRunner(Context loop) {
        this.loop = loop;
    }

    @Override
    public Future<Optional<String>> run(List<String> command, long timeoutSeconds) {
        Supplier<Optional<String>> task =
                () -> Optional.ofNullable(runBlocking(command, timeoutSeconds).failure());
        return Future.fromCompletionStage(CompletableFuture.supplyAsync(task, threads), loop)
                .otherwise(failure -> Optional.of("was not run: " + failure.getMessage()));
    }

    private static SiteProgram.Result runBlocking(List<String> command, long timeoutSeconds) {
        try {
            FileTrustCheck.requireTrusted(Path.of(command.get(0)));
            return new SiteProgram(command, Map.of(), timeoutSeconds).run(new byte[0]);
        } catch (IOException e) {
            return SiteProgram.Result.notRun(e);
        }
    }
}
