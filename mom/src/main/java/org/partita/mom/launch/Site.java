package org.partita.mom.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.home.PbsConf;
import org.partita.core.home.ThisHost;
import org.partita.core.job.Location;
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

    /** A file as this node gets at it. It keeps its host only if it has to be copied from or to there. */
    Location reach(Location file) {
        String host = file.host();
        if (host == null) {
            return file;
        }
        boolean isHere = Stream.concat(Stream.of("localhost", node), hostNames.stream())
                .map(ThisHost::shortName)
                .anyMatch(ThisHost.shortName(host)::equalsIgnoreCase);
        return config.get().all(MomConfig.USECP).stream()
                .flatMap(mount -> mount.translate(host, file.path()).stream())
                .findFirst()
                .or(() -> Optional.of(file.path()).filter(path -> isHere))
                .map(path -> new Location(null, path))
                .orElse(file);
    }

    public Path shepherdProgram() {
        return conf.libexec().resolve("partita-shepherd");
    }
}
