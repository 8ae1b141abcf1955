package org.partita.core.home;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The keys of OpenPBS's pbs.conf that mean nothing here. */
public final class IdleSettings {
    private static final Set<String> READ = Set.of("PBS_SERVER", "PBS_HOME", "PBS_EXEC");
    private static final String COPYING = "$rcpcmd in mom_priv/config";
    private static final String FAILOVER = "docs/failover.md";

    /** What does the key's work, where anything does. */
    private static final Map<String, String> SUCCESSORS = Map.of(
            "PBS_BATCH_SERVICE_PORT",
            "partita up --port",
            "PBS_MAIL_HOST_NAME",
            "the server's mail_domain",
            "PBS_MOM_NODE_NAME",
            "pbs_mom --name",
            "PBS_PRIMARY",
            FAILOVER,
            "PBS_RCP",
            COPYING,
            "PBS_SCP",
            COPYING,
            "PBS_SCP_ARGS",
            COPYING,
            "PBS_SECONDARY",
            FAILOVER,
            "PBS_SMTP_SERVER_NAME",
            "the server's mailer",
            "PBS_TMPDIR",
            "$tmpdir in mom_priv/config");

    private IdleSettings() {}

    /** A warning for each that a file sets. */
    public static List<String> in(Path file) {
        try {
            return PbsConf.values(PbsConf.content(file)).keySet().stream()
                    .filter(key -> key.startsWith("PBS_") && !READ.contains(key))
                    .sorted()
                    .map(key -> file + ": " + key + " has no effect in Partita"
                            + (SUCCESSORS.containsKey(key) ? " (see " + SUCCESSORS.get(key) + ")" : ""))
                    .toList();
        } catch (IOException reportedByWhoeverNeedsTheFile) {
            return List.of();
        }
    }
}
