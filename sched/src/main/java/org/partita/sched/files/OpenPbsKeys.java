package org.partita.sched.files;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** Describes the keys of OpenPBS's sched_config, other than the {@link IgnoredConfigKeys}. */
final class OpenPbsKeys {
    /** The keys that the sched_config of a fresh OpenPBS installation sets. */
    private static final Set<String> SHIPPED = Set.of(
            "backfill_prime",
            "by_queue",
            "dedicated_prefix",
            "fair_share",
            "fairshare_decay_factor",
            "fairshare_decay_time",
            "fairshare_entity",
            "fairshare_usage_res",
            "node_sort_key",
            "nonprimetime_prefix",
            "preemptive_sched",
            "prime_exempt_anytime_queues",
            "primetime_prefix",
            "provision_policy",
            "resources",
            "round_robin",
            "smp_cluster_dist",
            "strict_ordering");

    private static final Set<String> OTHERS =
            Set.of("fairshare_enforce_no_shares", "job_sort_key", "prime_spill", "server_dyn_res", "unknown_shares");

    /** Patterns of the values that OpenPBS accepts, for the keys where it accepts more than Partita can use. */
    private static final Map<String, String> OPENPBS_VALUE_PATTERNS = Map.of(
            "fairshare_decay_time", "[0:.]+",
            "fairshare_usage_res", ".+",
            "server_dyn_res", "[\\w-]+\\s*!\\s*/.*");

    private OpenPbsKeys() {}

    static boolean includes(String key) {
        return SHIPPED.contains(key) || OTHERS.contains(key);
    }

    static boolean acceptsValue(String key, String value) {
        return OPENPBS_VALUE_PATTERNS.containsKey(key) && value.matches(OPENPBS_VALUE_PATTERNS.get(key));
    }

    /**
     * Returns whether a sched_config was copied from OpenPBS. A copy has OpenPBS's copyright notice or, if its comments
     * were stripped, at least half of the shipped keys and one key that only OpenPBS has.
     */
    static boolean isCopiedFromOpenPbs(List<String> lines, Set<String> keys) {
        return lines.stream().anyMatch(line -> line.startsWith("#") && line.contains("Altair Engineering"))
                || (2 * keys.stream().filter(SHIPPED::contains).count() >= SHIPPED.size()
                        && keys.stream()
                                .anyMatch(key -> IgnoredConfigKeys.warning(key).isPresent()));
    }
}
