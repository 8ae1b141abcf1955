package org.partita.core.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** The versions that Partita reports. */
public final class Version {
    /** The OpenPBS release whose interface Partita follows. Clients compare this number. */
    public static final String PBS = "23.06.06";

    public static final String PARTITA = Uncheck.get(
                    () -> IOUtils.resourceToString("/org/partita/core/home/version", UTF_8))
            .strip();

    /** The value of pbs_version. */
    public static final String FULL = PBS + "+partita." + PARTITA;

    /** What --version prints. */
    public static final String VERSION_LINE = "pbs_version = " + FULL;

    private Version() {}

    /**
     * Returns what a command prints for --version. Toil uses qstat -x only if the line of pbsnodes contains PBSPro.
     * Other programs expect one line that ends in the version as one word.
     */
    public static String versionLineFor(String command) {
        return command.equals("pbsnodes") ? VERSION_LINE + ".PBSPro" : VERSION_LINE;
    }
}
