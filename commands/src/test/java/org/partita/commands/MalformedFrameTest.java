package org.partita.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.RelayTestHost;

/** Tests the real relay against a mock agent that sends invalid frames. */
class MalformedFrameTest {
    private static final String REFUSAL = "qdel: the agent is of another version; restart it\n";
    private static final String KINDS = "120rwdtmgkhnbPxS?";

    /**
     * A path made of these bytes cannot leave the test's directory, and an exit status made of them cannot look like
     * death by a signal.
     */
    private static final byte[] PAYLOAD_BYTES = {0, 0, 1, 'a'};

    @TempDir
    Path root;

    private final Queue<Buffer> answers = new ConcurrentLinkedQueue<>();
    private RelayTestHost host;

    /** Each connection gets the next answer, and is then closed. */
    @BeforeEach
    void listen() throws IOException {
        host = new RelayTestHost(root, "qdel");
        host.vertx
                .createNetServer()
                .connectHandler(socket -> socket.handler(start -> socket.handler(ignored -> {})
                        .end(Objects.requireNonNullElse(answers.poll(), frame('x', 4, new byte[4])))))
                .listen(SocketAddress.domainSocketAddress(
                        host.conf.home().agentSocket().toString()))
                .await();
        // A detached child may connect after the agent has gone.
        Files.writeString(host.conf.libexec().resolve("partita-java"), "#!/bin/sh\n");
    }

    @AfterEach
    void stop() {
        host.close();
    }

    @ParameterizedTest
    @CsvSource({"k, 1", "r, 0", "w, 4", "m, 0", "g, 3", "b, 0", "x, 0", "?, 0"})
    void refusesAFrameThatLacksAPart(char kind, int size) throws Exception {
        answers.add(frame(kind, size, "a".repeat(size).getBytes(UTF_8)));

        assertThat(host.run("qdel </dev/null")).isEqualTo(new CommandResult(1, "", REFUSAL));
        assertThat(root.resolve("aaaa")).doesNotExist();
    }

    @Test
    void refusesAHugeFrameAtItsHeader() throws Exception {
        answers.add(frame('1', -1, new byte[0]));

        assertThat(host.run("qdel </dev/null")).isEqualTo(new CommandResult(1, "", REFUSAL));
    }

    @Test
    void neitherCrashesNorHangsOnRandomFrames() throws Exception {
        for (int seed = 0; seed < Integer.getInteger("seeds", 200); seed++) {
            Random random = new Random(seed);
            Buffer frames = Buffer.buffer();
            for (int left = random.nextInt(1, 5); left > 0; left--) {
                byte[] payload = new byte[random.nextInt(12)];
                for (int i = 0; i < payload.length; i++) {
                    payload[i] = PAYLOAD_BYTES[random.nextInt(PAYLOAD_BYTES.length)];
                }
                boolean lies = left == 1 && random.nextInt(4) == 0;
                frames.appendBuffer(frame(
                        KINDS.charAt(random.nextInt(KINDS.length())),
                        lies ? random.nextInt() >>> random.nextInt(32) : payload.length,
                        payload));
            }
            answers.add(frames);

            // cat waits for a child that has detached.
            CommandResult relay = host.run("{ qdel </dev/null; echo \" $?\"; } | cat");

            assertThat(relay.out()).as("seed %s: %s", seed, relay).matches("(?s).* (0|1|97|162)\n[\0\1a]*");
        }
    }

    private static Buffer frame(char kind, int size, byte[] payload) {
        return Buffer.buffer()
                .appendByte((byte) kind)
                .appendInt(1)
                .appendInt(size)
                .appendBytes(payload);
    }
}
