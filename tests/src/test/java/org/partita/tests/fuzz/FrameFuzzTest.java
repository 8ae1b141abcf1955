package org.partita.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.MethodSource;
import org.partita.commands.relay.RelayLink;
import org.partita.core.error.FatalException;

/** Fuzzes the frames that the agent reads from a relay, or from any local user who connects in place of one. */
class FrameFuzzTest {
    static Stream<byte[]> links() {
        Buffer start = frame(
                'S',
                String.join("\0", "1", "id", "qsub", "/", ":Europe/Paris", "3600", "1", "-h", "1", "A=b", "state"));
        return Stream.of(
                        start.copy().appendBuffer(frame('G', "\2")).appendBuffer(frame('P', "")),
                        start.copy().appendBuffer(frame('R', "unasked")),
                        frame('G', ""),
                        frame('S', String.join("\0", "1", "id", "qstat", "/", "", "no number", "")),
                        frame('S', String.join("\0", "1", "id", "qstat", "/", "", "99999", "0", "0", "")),
                        frame('S', String.join("\0", "1", "id", "qstat", "/", "", "0", "-1", "")),
                        frame('S', String.join("\0", "1", "id", "qstat", "/", "CET-1", "-60", "0", "0", "")))
                .map(Buffer::getBytes);
    }

    @MethodSource("links")
    @Timeout(FuzzChecks.TIMEOUT_SECONDS)
    @FuzzTest
    void hasOneOutcomeHoweverItIsCut(byte[] bytes) {
        assertThat(outcome(bytes, 1)).isEqualTo(outcome(bytes, bytes.length));
    }

    private static List<Object> outcome(byte[] bytes, int piece) {
        List<Object> outcome = new ArrayList<>();
        RelayLink link = new RelayLink(sent -> CompletableFuture.completedFuture(outcome.add(sent)));
        try {
            for (int at = 0; at < bytes.length; at += piece) {
                link.onBytes(Buffer.buffer(Arrays.copyOfRange(bytes, at, at + piece)));
            }
        } catch (FatalException refusal) {
            outcome.add(refusal.getMessage());
        }
        Optional.ofNullable(link.startFrame().getNow(null))
                .ifPresent(startFrame -> outcome.add(List.of(
                        startFrame.name(), startFrame.zone(), startFrame.arguments(), startFrame.environment())));
        return outcome;
    }

    private static Buffer frame(char kind, String payload) {
        return Buffer.buffer()
                .appendByte((byte) kind)
                .appendInt(0)
                .appendInt(payload.length())
                .appendString(payload);
    }
}
