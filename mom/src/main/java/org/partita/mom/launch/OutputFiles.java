package org.partita.mom.launch;

import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.Location;
import org.partita.core.job.Output;
import org.partita.core.wire.Launch;
import org.partita.core.wire.OutputGroup;

/** Says where a job's two streams go. The shepherd completes the paths, since that takes the owner's view of them. */
final class OutputFiles {
    private static final String NOWHERE = "/dev/null";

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

    static void describe(Site site, Launch launch, Fields order) {
        order.add("undelivered", site.undelivered() + "/" + launch.jobId() + ".XXXXXX");
        order.add("delivery_lock", site.conf().home().moms().resolve("delivery.lock"));
        OutputGroup group = launch.outputGroup();
        if (group != null) {
            order.add("job_number", JobIds.numberOf(launch.run().job()))
                    .add("first_job", group.firstJob())
                    .add("output_since", group.since());
        }
        String removed =
                launch.spec().options().find(JobAttributes.REMOVE_FILES).orElse("");
        for (Stream stream : Stream.values()) {
            if (!launch.spec().output().join().equals(stream.joinedAwayBy)) {
                Location file = site.reach(destination(launch, stream));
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

    private static Location destination(Launch launch, Stream stream) {
        Output output = launch.spec().output();
        long id = launch.run().job();
        String usualName = launch.spec().name() + "." + stream.letter + JobIds.numberOf(id)
                + (JobIds.isSubjob(id) ? "." + JobIds.indexOf(id) : "");
        if (output.keep().contains(stream.letter) && !output.keep().contains("d")) {
            // In the home, since a sandbox is removed.
            return new Location(null, usualName);
        }
        Location file = Location.parse(stream == Stream.OUT ? output.stdout() : output.stderr());
        if (file.path().equals(NOWHERE)) {
            return new Location(null, NOWHERE);
        }
        return new Location(file.host(), file.path().isEmpty() ? usualName : file.path())
                .on(launch.spec().owner().host());
    }
}
