package org.partita.server.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.server.process.Disk;

/**
 * The link through which commands and systemd's units find the machine's own cluster.
 *
 * @param link /etc/pbs.conf
 */
record SystemConf(Path link) {
    static final SystemConf OF_MACHINE = new SystemConf(Path.of(PbsConf.DEFAULT_FILE));

    /** Absent also if the file is another PBS's. */
    Optional<Home> home() {
        try {
            Path file = link.toRealPath();
            return Optional.ofNullable(file.getParent())
                    .map(Home::new)
                    .filter(home -> home.confFile().equals(file) && HomeLock.exists(home));
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    /** It may do so before the home has its pbs.conf. */
    boolean leadsTo(Home home) {
        try {
            return home().equals(Optional.of(home))
                    || Files.readSymbolicLink(link).equals(home.confFile());
        } catch (IOException noLink) {
            return false;
        }
    }

    /** Makes the home the machine's, unless the machine has a cluster already. Tells whether it is now. */
    boolean claim(Home home) {
        if (Files.notExists(link)) {
            try {
                Files.deleteIfExists(link);
                Files.createSymbolicLink(link, home.confFile());
            } catch (IOException e) {
                throw Disk.cannotWrite(link, e);
            }
        }
        return leadsTo(home);
    }
}
