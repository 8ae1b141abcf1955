package org.partita.mom.launch;

import java.nio.file.Path;
import org.partita.core.job.Output;
import org.partita.core.wire.Launch;

/** Says where a job's two streams go. The shepherd completes the paths, since that takes the owner's view of them. */
final class OutputFiles {
    private enum Stream {
        OUT("stdout", "o", "eo", ".OU"),
        ERROR("stderr", "e", "oe", ".ER");

        private final String key;
        private final String letter;
        private final String joinedAwayBy;
        private final String suffix;

        Stream(String key, String letter, String joinedAwayBy, String suffix) {
            this.key = key;
            this.letter = letter;
            this.joinedAwayBy = joinedAwayBy;
            this.suffix = suffix;
        }
    }

    private OutputFiles() {}

    static void describe(Launch launch, Path undelivered, Fields order) {
        for (Stream stream : Stream.values()) {
            if (!launch.spec().output().join().equals(stream.joinedAwayBy)) {
                order.add(stream.key, path(launch, stream))
                        .add(stream.key + "_name", launch.jobId() + stream.suffix)
                        .add(
                                stream.key + "_undelivered",
                                undelivered + "/" + launch.jobId() + ".XXXXXX" + stream.suffix);
            }
        }
        if (launch.run().attempt() > 1) {
            order.add("append", true);
        }
    }

    /** A relative path starts from the owner's home. */
    private static String path(Launch launch, Stream stream) {
        Output output = launch.spec().output();
        if (output.keep().contains(stream.letter) && !output.keep().contains("d")) {
            return launch.spec().name() + "." + stream.letter + launch.run().job();
        }
        return stream == Stream.OUT ? output.stdout() : output.stderr();
    }
}
