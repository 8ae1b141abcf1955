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
import org.partita.core.home.Trust;
import org.partita.core.process.SiteProgram;
import org.partita.core.process.Threads;

/** Waits for each command on a thread of its own. */
public final class SiteSwitches implements Switches {
    private final ExecutorService threads = Threads.atMost(2 * MOST_AT_ONCE, "power");
    private final Context loop;

    public SiteSwitches(Context loop) {
        this.loop = loop;
    }

    @Override
    public Future<Optional<String>> run(List<String> command, long seconds) {
        return Future.fromCompletionStage(
                        CompletableFuture.supplyAsync(
                                () -> Optional.ofNullable(
                                        await(command, seconds).failure()),
                                threads),
                        loop)
                .otherwise(failure -> Optional.of("was not run: " + failure.getMessage()));
    }

    private static SiteProgram.Result await(List<String> command, long seconds) {
        try {
            Trust.require(Path.of(command.get(0)));
            return new SiteProgram(command, Map.of(), seconds).run(new byte[0]);
        } catch (IOException e) {
            return SiteProgram.Result.notRun(e);
        }
    }
}
