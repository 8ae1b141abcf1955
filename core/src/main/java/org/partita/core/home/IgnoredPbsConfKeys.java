package org.partita.core.home;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Warns about the keys of OpenPBS's pbs.conf that have no effect in Partita. */
public final class IgnoredPbsConfKeys {
    private static final Set<String> SUPPORTED_KEYS = Set.of("PBS_SERVER", "PBS_HOME", "PBS_EXEC");
    private static final String RCPCMD_HINT = "$rcpcmd in mom_priv/config";
    private static final String FAILOVER_HINT = "docs/failover.md";

    /** The setting to use instead, for each key that has a replacement. */
    private static final Map<String, String> REPLACEMENTS = Map.of(
            "PBS_BATCH_SERVICE_PORT",
            "partita up --port",
            "PBS_MAIL_HOST_NAME",
            "the server's mail_domain",
            "PBS_MOM_NODE_NAME",
            "pbs_mom --name",
            "PBS_PRIMARY",
            FAILOVER_HINT,
            "PBS_RCP",
            RCPCMD_HINT,
            "PBS_SCP",
            RCPCMD_HINT,
            "PBS_SCP_ARGS",
            RCPCMD_HINT,
            "PBS_SECONDARY",
            FAILOVER_HINT,
            "PBS_SMTP_SERVER_NAME",
            "the server's mailer",
            "PBS_TMPDIR",
            "$tmpdir in mom_priv/config");

    private IgnoredPbsConfKeys() {}

    /** Returns a warning for each ignored key that the file sets. */
    public static List<String> warningsFor(Path file) {
        try {
            return PbsConf.parseValues(PbsConf.readContent(file)).keySet().stream()
                    .filter(key -> key.startsWith("PBS_") && !SUPPORTED_KEYS.contains(key))
                    .sorted()
                    .map(key -> file + ": " + key + " has no effect in Partita"
                            + (REPLACEMENTS.containsKey(key) ? " (see " + REPLACEMENTS.get(key) + ")" : ""))
                    .toList();
        } catch (IOException reportedByWhoeverNeedsTheFile) {
            return List.of();
        }
    }
}
