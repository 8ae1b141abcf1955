package org.partita.mom.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.partita.core.home.PbsConf;
import org.partita.mom.config.MomConfig;

/**
 * What all the jobs of one node have in common.
 *
 * @param boot the kernel's id for this boot
 * @param hostNames what this machine is and has been called, without a domain
 * @param undelivered holds output that could not be written where it belongs
 */
public record Site(
        String node, PbsConf conf, String boot, List<String> hostNames, Path undelivered, Supplier<MomConfig> config) {
    private static final Path SCRATCH = Path.of("/var/tmp");

    /** Holds each job's TMPDIR. */
    public Path scratch() {
        return config.get().last(MomConfig.TMPDIR).orElse(SCRATCH);
    }

    public Path shepherdProgram() {
        return conf.libexec().resolve("partita-shepherd");
    }
}
