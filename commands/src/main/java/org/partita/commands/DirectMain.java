package org.partita.commands;

import io.vertx.core.buffer.Buffer;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.partita.client.http.ApiClient;
import org.partita.commands.agent.CallerResolver;
import org.partita.commands.invocation.CommandCaller;
import org.partita.commands.relay.CommandDispatcher;
import org.partita.commands.relay.RelayLink;
import org.partita.core.home.LogSetup;
import org.partita.core.home.PbsConf;

/**
 * Runs one command on a host with no agent. The relay starts this JVM and exchanges frames with it over its stdin and
 * stdout.
 */
public final class DirectMain {
    private static final int READ_BYTES = 64 << 10;

    private DirectMain() {}

    /** The one argument, if any, is the absolute path of pbs.conf. */
    public static void main(String[] arguments) {
        OutputStream toRelay = new FileOutputStream(FileDescriptor.out);
        LogSetup.disable();
        Map<String, String> environment = new HashMap<>(System.getenv());
        Stream.of(arguments).forEach(conf -> environment.put(PbsConf.FILE_VARIABLE, conf));
        RelayLink link = new RelayLink(bytes -> send(toRelay, bytes));
        Executor threads = Executors.newCachedThreadPool();
        var unused = link.startFrame()
                .thenAcceptAsync(
                        startFrame -> {
                            CommandCaller self = CallerResolver.self();
                            ApiClient server = new DirectClient(environment, self, DirectMain::halt);
                            new CommandDispatcher(CommandRegistry.all()).run(link, startFrame, self, server, threads);
                        },
                        threads)
                .exceptionallyCompose(
                        failure -> link.fail("partita: " + failure.getMessage()).thenRun(DirectMain::halt));
        try (InputStream fromRelay = new FileInputStream(FileDescriptor.in)) {
            byte[] bytes = new byte[READ_BYTES];
            for (int count = fromRelay.read(bytes); count > 0; count = fromRelay.read(bytes)) {
                link.onBytes(Buffer.buffer(count).appendBytes(bytes, 0, count));
            }
        } catch (IOException relayGone) {
            link.close();
        } finally {
            halt();
        }
    }

    private static synchronized CompletableFuture<?> send(OutputStream toRelay, Buffer bytes) {
        try {
            toRelay.write(bytes.getBytes());
            return CompletableFuture.completedFuture(true);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private static void halt() {
        Runtime.getRuntime().halt(0);
    }
}
