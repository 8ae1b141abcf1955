package org.partita.tests.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.server.os.Polling;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.RealCluster;

/** Submits jobs with qsub, and retries under a new job name whenever qsub fails. */
final class ChaosSubmitter {
    private static final Pattern ID = Pattern.compile("^(\\d+)(\\[])?\\.\\S+$", Pattern.MULTILINE);

    final List<AcknowledgedJob> acknowledged = new ArrayList<>();
    /** How often qsub failed with each message. */
    final Map<String, Integer> failures = new TreeMap<>();

    private final RealCluster cluster;
    private final Random random;
    private int attempts;

    ChaosSubmitter(RealCluster cluster, Random random) {
        this.cluster = cluster;
        this.random = random;
    }

    void submitUpTo(int total) {
        while (acknowledged.size() < total) {
            RandomJobSpec spec = RandomJobSpec.generate(random, acknowledged);
            assertThat(Polling.until(ChaosCluster.RECOVERY_TIMEOUT, () -> submit(spec)))
                    .as("qsub works again after %s", failures)
                    .isTrue();
        }
    }

    private boolean submit(RandomJobSpec spec) {
        String name = "n" + ++attempts;
        ProgramResult qsub = cluster.attempt(spec.qsubCommand(name));
        Matcher id = ID.matcher(qsub.output());
        if (qsub.succeeded() && id.find()) {
            return acknowledged.add(new AcknowledgedJob(Long.parseLong(id.group(1)), name, spec));
        }
        failures.merge(qsub.summary(), 1, Integer::sum);
        return false;
    }
}
