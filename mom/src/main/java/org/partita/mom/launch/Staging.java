package org.partita.mom.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Location;
import org.partita.core.job.Sandbox;
import org.partita.core.job.Transfer;
import org.partita.core.wire.Launch;
import org.partita.mom.config.MomConfig;

/** Says which files are copied before and after a run. staging.c is the other end. */
record Staging(Site site, Launch launch, String unique) {
    private static final List<String> SCP = List.of("/usr/bin/scp", "-Brp");
    private static final List<String> SSH = List.of("/usr/bin/ssh", "-o", "BatchMode=yes");
    private static final long COPY_SECONDS = 3600;

    void describe(Fields order) {
        MomConfig config = site.config().get();
        config.last(MomConfig.COPY_COMMAND).orElse(SCP).forEach(word -> order.add("copier", word));
        // A site that has replaced scp may not have ssh either.
        config.last(MomConfig.SHELL_COMMAND)
                .orElse(config.last(MomConfig.COPY_COMMAND).isPresent() ? List.of() : SSH)
                .forEach(word -> order.add("remote_shell", word));
        order.add("copy_seconds", config.last(MomConfig.COPY_TIMEOUT).orElse(COPY_SECONDS));
        sandbox().ifPresent(path -> order.add("sandbox", path));
        if (launch.spec().rerunnable()) {
            order.add("rerunnable", true);
        }
        if (!launch.isSister()) {
            addTransfers(order);
        }
    }

    private void addTransfers(Fields order) {
        for (Attribute<List<Transfer>> direction : List.of(JobAttributes.STAGE_IN, JobAttributes.STAGE_OUT)) {
            for (Transfer transfer : launch.spec().options().find(direction).orElse(List.of())) {
                Location storage = site.reach(transfer.storage());
                order.add(direction.name(), transfer.local())
                        .add(direction.name() + "_host", Objects.requireNonNullElse(storage.host(), ""))
                        .add(direction.name() + "_path", storage.path());
            }
        }
    }

    /** The job's own directory, if it has one. A relative path starts from the owner's home. TMPDIR may be beside it. */
    Optional<Path> sandbox() {
        return launch.spec()
                .options()
                .find(JobAttributes.SANDBOX)
                .filter(Sandbox.PRIVATE::equals)
                .map(asked -> site.config()
                        .get()
                        .last(MomConfig.JOBDIR_ROOT)
                        .orElse(Path.of(""))
                        .resolve("pbs." + launch.jobId() + ".x" + unique));
    }
}
