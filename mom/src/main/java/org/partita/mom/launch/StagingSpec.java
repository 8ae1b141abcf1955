package org.partita.mom.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.FileLocation;
import org.partita.core.job.FileTransfer;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Sandbox;
import org.partita.core.wire.LaunchSpec;
import org.partita.mom.config.MomConfig;

/** Adds a run's stage-in, stage-out and sandbox settings to its order file. staging.c carries them out. */
record StagingSpec(NodeContext context, LaunchSpec launch, String sandboxSuffix) {
    private static final List<String> SCP = List.of("/usr/bin/scp", "-Brp");
    private static final List<String> SSH = List.of("/usr/bin/ssh", "-o", "BatchMode=yes");
    private static final long DEFAULT_COPY_TIMEOUT_SECONDS = 3600;

    void addTo(ShepherdFields order) {
        MomConfig config = context.config().get();
        config.last(MomConfig.COPY_COMMAND).orElse(SCP).forEach(word -> order.add("copier", word));
        // A site that has replaced scp may not have ssh either.
        config.last(MomConfig.SHELL_COMMAND)
                .orElse(config.last(MomConfig.COPY_COMMAND).isPresent() ? List.of() : SSH)
                .forEach(word -> order.add("remote_shell", word));
        order.add("copy_seconds", config.last(MomConfig.COPY_TIMEOUT).orElse(DEFAULT_COPY_TIMEOUT_SECONDS));
        sandbox().ifPresent(path -> order.add("sandbox", path));
        if (launch.spec().rerunnable()) {
            order.add("rerunnable", true);
        }
        if (!launch.isSister()) {
            addTransfers(order);
        }
    }

    private void addTransfers(ShepherdFields order) {
        for (Attribute<List<FileTransfer>> direction : List.of(JobAttributes.STAGE_IN, JobAttributes.STAGE_OUT)) {
            for (FileTransfer transfer : launch.spec().options().find(direction).orElse(List.of())) {
                FileLocation storage = context.resolveLocation(transfer.storage());
                order.add(direction.name(), transfer.local())
                        .add(direction.name() + "_host", Objects.requireNonNullElse(storage.host(), ""))
                        .add(direction.name() + "_path", storage.path());
            }
        }
    }

    /**
     * Returns the job's private directory, if it has one. A relative path starts from the owner's home. The name
     * differs from TMPDIR's, which may be in the same directory.
     */
    Optional<Path> sandbox() {
        return launch.spec()
                .options()
                .find(JobAttributes.SANDBOX)
                .filter(Sandbox.PRIVATE::equals)
                .map(asked -> context.config()
                        .get()
                        .last(MomConfig.JOBDIR_ROOT)
                        .orElse(Path.of(""))
                        .resolve("pbs." + launch.jobId() + ".x" + sandboxSuffix));
    }
}
