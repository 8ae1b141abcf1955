package org.partita.tests.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.server.process.Finished;
import org.partita.server.process.Wait;
import org.partita.tests.fixture.Cluster;

/** A user who submits jobs with qsub, and tries again under a new name whenever it fails. */
final class Submitter {
    private static final Pattern ID = Pattern.compile("^(\\d+)(\\[])?\\.\\S+$", Pattern.MULTILINE);

    final List<Acknowledged> acknowledged = new ArrayList<>();
    /** How often qsub failed with each message. */
    final Map<String, Integer> failures = new TreeMap<>();

    private final Cluster cluster;
    private final Random random;
    private int attempts;

    Submitter(Cluster cluster, Random random) {
        this.cluster = cluster;
        this.random = random;
    }

    void submitUpTo(int total) {
        while (acknowledged.size() < total) {
            Order order = Order.draw(random, acknowledged);
            assertThat(Wait.until(Site.RECOVERY, () -> submit(order)))
                    .as("qsub works again after %s", failures)
                    .isTrue();
        }
    }

    private boolean submit(Order order) {
        String name = "n" + ++attempts;
        Finished qsub = cluster.attempt(order.qsub(name));
        Matcher id = ID.matcher(qsub.output());
        if (qsub.succeeded() && id.find()) {
            return acknowledged.add(new Acknowledged(Long.parseLong(id.group(1)), name, order));
        }
        failures.merge(qsub.summary(), 1, Integer::sum);
        return false;
    }
}
