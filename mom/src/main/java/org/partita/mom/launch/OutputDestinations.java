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

    static void addTo(NodeContext nodeContext, LaunchSpec launchSpec, ShepherdFields order) {
        order.add("undelivered", nodeContext.undeliveredDirectory() + "/" + launchSpec.jobId() + ".XXXXXX");
        order.add("delivery_lock", nodeContext.conf().home().momPrivRoot().resolve("delivery.lock"));
        OutputGroup group = launchSpec.outputGroup();
        if (group != null) {
            order.add("job_number", JobIds.numberOf(launchSpec.run().job()))
                    .add("first_job", group.firstJob())
                    .add("output_since", group.since());
        }
        String removed =
                launchSpec.spec().options().find(JobAttributes.REMOVE_FILES).orElse("");
        for (Stream stream : Stream.values()) {
            if (!launchSpec.spec().output().join().equals(stream.redirectingJoin)) {
                FileLocation file = nodeContext.resolveLocation(destination(launchSpec, stream));
                order.add(stream.key, file.path()).add(stream.key + "_name", launchSpec.jobId() + stream.suffix);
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
        if (launchSpec.appends()) {
            order.add("append", true);
        }
    }

    private static FileLocation destination(LaunchSpec launchSpec, Stream stream) {
        OutputSpec outputSpec = launchSpec.spec().output();
        long id = launchSpec.run().job();
        String defaultName = launchSpec.spec().name() + "." + stream.letter + JobIds.numberOf(id)
                + (JobIds.isSubjob(id) ? "." + JobIds.indexOf(id) : "");
        if (outputSpec.keep().contains(stream.letter) && !outputSpec.keep().contains("d")) {
            // Kept output goes to the home, since a sandbox is removed.
            return new FileLocation(null, defaultName);
        }
        FileLocation file = FileLocation.parse(stream == Stream.OUT ? outputSpec.stdout() : outputSpec.stderr());
        if (file.path().equals(DEV_NULL)) {
            return new FileLocation(null, DEV_NULL);
        }
        return new FileLocation(file.host(), file.path().isEmpty() ? defaultName : file.path())
                .withDefaultHost(launchSpec.spec().owner().host());
    }
}
