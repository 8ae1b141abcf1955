package org.partita.mom.launch;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.home.PbsConf;
import org.partita.core.home.ThisHost;
import org.partita.core.job.FileLocation;
import org.partita.mom.config.MomConfig;

/**
 * The settings and paths that all the jobs of one node share.
 *
 * @param bootId the kernel's id for this boot
 * @param hostNames this machine's present and former names, without a domain
 * @param undeliveredDirectory keeps output that could not be written to its destination
 */
public record NodeContext(
        String node,
        PbsConf conf,
        String bootId,
        List<String> hostNames,
        Path undeliveredDirectory,
        Supplier<MomConfig> config) {
    private static final Path DEFAULT_TMPDIR_ROOT = Path.of("/var/tmp");

    /** Returns the directory in which each job's TMPDIR is created. */
    public Path tmpdirRoot() {
        return config.get().last(MomConfig.TMPDIR).orElse(DEFAULT_TMPDIR_ROOT);
    }

    /** Returns a file's location as seen from this node. The host is kept only if the file needs a remote copy. */
    FileLocation resolveLocation(FileLocation file) {
        String host = file.host();
        if (host == null) {
            return file;
        }
        boolean isHere = Stream.concat(Stream.of("localhost", node), hostNames.stream())
                .map(ThisHost::shortName)
                .anyMatch(ThisHost.shortName(host)::equalsIgnoreCase);
        return config.get().all(MomConfig.USECP).stream()
                .flatMap(mapping -> mapping.translate(host, file.path()).stream())
                .findFirst()
                .or(() -> Optional.of(file.path()).filter(path -> isHere))
                .map(path -> new FileLocation(null, path))
                .orElse(file);
    }

    public Path shepherdProgram() {
        return conf.libexec().resolve("partita-shepherd");
    }
}
