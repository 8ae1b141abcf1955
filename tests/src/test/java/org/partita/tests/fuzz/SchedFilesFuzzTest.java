package org.partita.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.policy.DedicatedTime;
import org.partita.core.policy.FairshareTreeSpec;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PolicyFile;
import org.partita.core.policy.PrimeTime;
import org.partita.sched.files.PolicyFileParser;

/** Parses each input as sched_config, resource_group, holidays and dedicated_time. */
class SchedFilesFuzzTest {
    @ValueSource(
            strings = {
                "# note\nstrict_ordering: true prime\njob_sort_key: \"ncpus HIGH\" all\nresources: 'ncpus, mem' # x\r\nfairshare_decay_time: 24:00:00\n",
                "server_dyn_res: \"lic !/bin/count\"\npreempt_order: SCR\nfairshare_usage_res: ncpus*walltime\nsmp_cluster_dist: pack\n",
                "physics 100 root 60\nalice\t101 physics 30 # note\n",
                "HOLIDAYFILE_VERSION1\nYEAR 2026\n* note\nweekday 0600 1730\nsaturday none all\n1 Jan 1 New Year\n",
                "04/15/2026 12:00 04/15/26 15:30 # note\n"
            })
    @Timeout(FuzzChecks.TIMEOUT_SECONDS)
    @FuzzTest
    void isReadOrRefused(@NotNull String input) {
        String text = FuzzChecks.sometimesInflated(input);
        for (PolicyFile file : PolicyFile.values()) {
            // The server must accept whatever the scheduler uploads.
            PolicyFileParser.parse(Map.of(file, text))
                    .settings()
                    .forEach(setting -> assertThat(PolicyAttributes.TABLE
                                    .require(setting.attribute())
                                    .parse(setting.value()))
                            .isNotNull());
        }
        List<String> lines = text.lines().toList();
        FuzzChecks.assertRoundTrip(lines, FairshareTreeSpec::parse, FairshareTreeSpec::lines);
        FuzzChecks.assertRoundTrip(lines, PrimeTime::parse, PrimeTime::lines);
        FuzzChecks.assertRoundTrip(lines, DedicatedTime::parse, DedicatedTime::lines);
    }
}
