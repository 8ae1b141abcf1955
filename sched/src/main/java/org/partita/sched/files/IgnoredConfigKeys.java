package org.partita.sched.files;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The keys of PBS's sched_config that have no effect in Partita. */
final class IgnoredConfigKeys {
    /** Maps each ignored key to the key to use instead, or to an empty string if there is none. */
    private static final Map<String, String> REPLACEMENTS = Map.ofEntries(
            Map.entry("allow_aoe_calendar", ""),
            Map.entry("assign_ssinodes", ""),
            Map.entry("backfill", "backfill_depth"),
            Map.entry("cpus_per_ssinode", ""),
            Map.entry("half_life", "fairshare_decay_time"),
            Map.entry("help_starving_jobs", "strict_ordering"),
            Map.entry("key", "job_sort_key"),
            Map.entry("load_balancing", "node_sort_key"),
            Map.entry("load_balancing_rr", "node_sort_key"),
            Map.entry("log_filter", ""),
            Map.entry("max_jobs_to_check", "sched_cycle_length"),
            Map.entry("max_starve", "strict_ordering"),
            Map.entry("mem_per_ssinode", ""),
            Map.entry("mom_resources", ""),
            Map.entry("peer_queue", ""),
            Map.entry("preempt_attempts", ""),
            Map.entry("preempt_checkpoint", "preempt_order"),
            Map.entry("preempt_fairshare", "preempt_prio"),
            Map.entry("preempt_requeue", "preempt_order"),
            Map.entry("preempt_starving", ""),
            Map.entry("preempt_suspend", "preempt_order"),
            Map.entry("provision_policy", ""),
            Map.entry("resource_unset_infinite", ""),
            Map.entry("resv_confirm_ignore", ""),
            Map.entry("smp_cluster_dist", "node_sort_key"),
            Map.entry("sort_by", "job_sort_key"),
            Map.entry("sort_queues", "by_queue"),
            Map.entry("strict_fifo", "strict_ordering"),
            Map.entry("sync_time", ""),
            Map.entry("update_comments", ""));

    private IgnoredConfigKeys() {}

    static Optional<String> warning(String key) {
        String name = key.toLowerCase(Locale.ROOT);
        return Optional.ofNullable(REPLACEMENTS.get(name))
                .map(replacement -> name + " has no effect in Partita"
                        + (replacement.isEmpty() ? "" : " (see " + replacement + ")"));
    }
}
