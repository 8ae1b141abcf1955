package org.partita.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.server.os.SafeFiles;

/**
 * The symbolic link through which commands and systemd's units find the machine's system-wide cluster.
 *
 * @param link /etc/pbs.conf
 */
record SystemPbsConfLink(Path link) {
    static final SystemPbsConfLink OF_MACHINE = new SystemPbsConfLink(Path.of(PbsConf.DEFAULT_FILE));

    /** Returns the linked home, or empty if there is no link or the file belongs to another PBS. */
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

    /** The link may point to a home that has no pbs.conf yet. */
    boolean pointsTo(Home home) {
        try {
            return home().equals(Optional.of(home))
                    || Files.readSymbolicLink(link).equals(home.confFile());
        } catch (IOException noLink) {
            return false;
        }
    }

    /**
     * Links the home, unless the machine already has a system-wide cluster. Returns whether the link now points to this
     * home.
     */
    boolean claim(Home home) {
        if (Files.notExists(link)) {
            try {
                Files.deleteIfExists(link);
                Files.createSymbolicLink(link, home.confFile());
            } catch (IOException e) {
                throw SafeFiles.cannotWrite(link, e);
            }
        }
        return pointsTo(home);
    }
}
