package org.partita.mom.launch;

import org.partita.core.job.FileLocation;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.OutputSpec;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.OutputGroup;

/**
 * Works out where a job's standard output and error go. The shepherd completes the paths, since they must be resolved
 * as the owner.
 */
final class OutputDestinations {
    private static final String DEV_NULL = "/dev/null";

    private enum Stream {
        OUT("stdout", "o", "eo", ".OU"),
        ERROR("stderr", "e", "oe", ".ER");

        private final String key;
        private final String letter;
        private final String redirectingJoin;
        private final String suffix;

        Stream(String key, String letter, String redirectingJoin, String suffix) {
            this.key = key;
            this.letter = letter;
            this.redirectingJoin = redirectingJoin;
            this.suffix = suffix;
        }
    }

    private OutputDestinations() {}

    static void addTo(NodeContext context, LaunchSpec launch, ShepherdFields order) {
        order.add("undelivered", context.undeliveredDirectory() + "/" + launch.jobId() + ".XXXXXX");
        order.add("delivery_lock", context.conf().home().momPrivRoot().resolve("delivery.lock"));
        OutputGroup group = launch.outputGroup();
        if (group != null) {
            order.add("job_number", JobIds.numberOf(launch.run().job()))
                    .add("first_job", group.firstJob())
                    .add("output_since", group.since());
        }
        String removed =
                launch.spec().options().find(JobAttributes.REMOVE_FILES).orElse("");
        for (Stream stream : Stream.values()) {
            if (!launch.spec().output().join().equals(stream.redirectingJoin)) {
                FileLocation file = context.resolveLocation(destination(launch, stream));
                order.add(stream.key, file.path()).add(stream.key + "_name", launch.jobId() + stream.suffix);
                if (file.host() != null) {
                    order.add(stream.key + "_host", file.host());
                }
                if (group != null && group.shared().contains(stream.letter)) {
                    order.add(stream.key + "_shared", true);
                }
                if (removed.contains(stream.letter)) {
                    order.add(stream.key + "_remove", true);
                }
            }
        }
        if (launch.appends()) {
            order.add("append", true);
        }
    }

    private static FileLocation destination(LaunchSpec launch, Stream stream) {
        OutputSpec output = launch.spec().output();
        long id = launch.run().job();
        String defaultName = launch.spec().name() + "." + stream.letter + JobIds.numberOf(id)
                + (JobIds.isSubjob(id) ? "." + JobIds.indexOf(id) : "");
        if (output.keep().contains(stream.letter) && !output.keep().contains("d")) {
            // Kept output goes to the home, since a sandbox is removed.
            return new FileLocation(null, defaultName);
        }
        FileLocation file = FileLocation.parse(stream == Stream.OUT ? output.stdout() : output.stderr());
        if (file.path().equals(DEV_NULL)) {
            return new FileLocation(null, DEV_NULL);
        }
        return new FileLocation(file.host(), file.path().isEmpty() ? defaultName : file.path())
                .withDefaultHost(launch.spec().owner().host());
    }
}
