package org.partita.mom.launch;

import java.nio.file.Path;
import org.partita.core.home.PbsConf;

/**
 * What all the jobs of one node have in common.
 *
 * @param boot the kernel's id for this boot
 * @param scratch holds each job's TMPDIR
 * @param undelivered holds output that could not be written where it belongs
 */
public record Site(String node, PbsConf conf, String boot, Path scratch, Path undelivered) {
    public Path shepherdProgram() {
        return conf.libexec().resolve("partita-shepherd");
    }
}
