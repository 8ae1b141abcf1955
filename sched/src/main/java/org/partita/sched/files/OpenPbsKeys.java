package org.partita.sched.files;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is known of OpenPBS's sched_config, beside its {@link IdleKeys}. */
final class OpenPbsKeys {
    /** Those that the file of a new OpenPBS sets. */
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

    /** The values that OpenPBS reads, where those are more than Partita can use. */
    private static final Map<String, String> WIDER_FORMS = Map.of(
            "fairshare_decay_time", "[0:.]+",
            "fairshare_usage_res", ".+",
            "server_dyn_res", "[\\w-]+\\s*!\\s*/.*");

    private OpenPbsKeys() {}

    static boolean includes(String key) {
        return SHIPPED.contains(key) || OTHERS.contains(key);
    }

    static boolean readsMoreWidely(String key, String value) {
        return WIDER_FORMS.containsKey(key) && value.matches(WIDER_FORMS.get(key));
    }

    /** A copy has OpenPBS's copyright notice or, stripped of comments, half of the shipped keys and one that only OpenPBS has. */
    static boolean isCopy(List<String> lines, Set<String> keys) {
        return lines.stream().anyMatch(line -> line.startsWith("#") && line.contains("Altair Engineering"))
                || (2 * keys.stream().filter(SHIPPED::contains).count() >= SHIPPED.size()
                        && keys.stream().anyMatch(key -> IdleKeys.warning(key).isPresent()));
    }
}
