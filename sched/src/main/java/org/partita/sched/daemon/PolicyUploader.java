package org.partita.sched.daemon;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Uploads the sched_priv files as they were last read: once right away, and again on each new connection. */
final class PolicyUploader {
    private static final Logger LOG = LoggerFactory.getLogger(PolicyUploader.class);

    private final Consumer<FromSched> server;
    private FromSched.@Nullable PolicyUpload latest;
    private boolean isConnected;
    private int unanswered;

    PolicyUploader(Consumer<FromSched> server) {
        this.server = server;
    }

    void upload(FromSched.PolicyUpload upload) {
        latest = upload;
        upload.warnings().forEach(warning -> LOG.warn("{}", warning));
        send();
    }

    void connected() {
        isConnected = true;
        send();
    }

    void disconnected() {
        isConnected = false;
        unanswered = 0;
    }

    void handleAnswer(ToSched.PolicyImported answer) {
        unanswered = Math.max(0, unanswered - 1);
        answer.warnings().forEach(warning -> LOG.warn("{}", warning));
        if (answer.fault() != null) {
            LOG.error("The policy stays as it was: {}", answer.fault());
        } else if (!answer.changed().isEmpty()) {
            LOG.info("Took from the files: {}", String.join(", ", answer.changed()));
        }
    }

    boolean isIdle() {
        return unanswered == 0;
    }

    private void send() {
        if (isConnected && latest != null) {
            unanswered++;
            server.accept(latest);
        }
    }
}
