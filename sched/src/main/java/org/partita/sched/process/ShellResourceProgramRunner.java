package org.partita.sched.process;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.partita.core.home.FileTrustCheck;
import org.partita.core.policy.DynamicResource;
import org.partita.core.process.SiteProgram;
import org.partita.sched.dynamic.ResourceProgramRunner;

/** Runs the programs of server_dyn_res, each on a thread of its own. */
record ShellResourceProgramRunner(Executor planningThread) implements ResourceProgramRunner {
    @Override
    public Runnable start(DynamicResource source, long timeoutSeconds, Consumer<Result> done) {
        Thread thread = new Thread(
                () -> {
                    Result result = run(source, timeoutSeconds);
                    planningThread.execute(() -> done.accept(result));
                },
                "server_dyn_res " + source.resource());
        thread.setDaemon(true);
        thread.start();
        return thread::interrupt;
    }

    private static Result run(DynamicResource source, long timeoutSeconds) {
        try {
            FileTrustCheck.requireTrusted(Path.of(source.program()));
        } catch (IOException e) {
            return new Failed("its program was not run: " + FileTrustCheck.describe(e));
        } catch (InvalidPathException e) {
            return new Failed("its program was not run: " + e.getMessage());
        }
        SiteProgram.Result result =
                new SiteProgram(List.of("/bin/sh", "-c", source.command()), Map.of(), timeoutSeconds).run(new byte[0]);
        return result.failure() == null
                ? new Printed(
                        result.output().strip().lines().findFirst().orElse("").strip())
                : new Failed("its program " + result.failure());
    }
}
