package org.partita.sched.files;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The keys of PBS's sched_config that mean nothing here. */
final class IdleKeys {
    /** With the key to use instead, where there is one. */
    private static final Map<String, String> SUCCESSORS = Map.ofEntries(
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

    private IdleKeys() {}

    static Optional<String> warning(String key) {
        String name = key.toLowerCase(Locale.ROOT);
        return Optional.ofNullable(SUCCESSORS.get(name))
                .map(successor ->
                        name + " has no effect in Partita" + (successor.isEmpty() ? "" : " (see " + successor + ")"));
    }
}
