package org.partita.server.job.estimate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.partita.core.api.ResourceEstimate;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.ResourceUsage;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Resources;

class ResourceEstimatorTest {
    private static final long MB = 1 << 20;

    @Test
    void theSpreadIsOfSuccessesAndTheLimitsLeaveRoom() {
        List<PastRun> runs = new ArrayList<>(List.of(run("walltime=60,mem=4gb", 60, 10, -29)));
        IntStream.rangeClosed(1, 10).forEach(i -> runs.add(run("", 240L * i, 100L * i, 0)));
        ResourceEstimate estimate = ResourceEstimator.of("a", runs);
        assertThat(List.of(estimate.succeeded(), estimate.killed())).containsExactly(10, 1);
        assertThat(estimate.resources())
                .contains(
                        new ResourceEstimate.ResourceHistory(
                                "walltime",
                                "00:01:00",
                                1,
                                new ResourceEstimate.Distribution("00:04:00", "00:20:00", "00:36:00", "00:40:00")),
                        new ResourceEstimate.ResourceHistory(
                                "mem",
                                "4gb",
                                0,
                                new ResourceEstimate.Distribution("100mb", "500mb", "900mb", "1000mb")));
        assertThat(estimate.suggested())
                .isEqualTo(Map.of("walltime", "00:50:00", "mem", "1280mb", "soft_mem", "900mb"));
    }

    @Test
    void aLimitThatNoSuccessHasPassedIsDoubled() {
        PastRun killed = run("mem=1gb", 5, 1024, -27);
        assertThat(ResourceEstimator.of("a", List.of(killed)).suggested()).isEqualTo(Map.of("mem", "2048mb"));
        assertThat(ResourceEstimator.of("a", List.of(killed, run("cput=100", 600, 500, 0)))
                        .suggested())
                .isEqualTo(Map.of("walltime", "00:13:00", "cput", "00:13:00", "mem", "2048mb", "soft_mem", "500mb"));
    }

    @Test
    void aKilledJobNeverLowersASuggestion() {
        Random random = new Random(6);
        for (int round = 0; round < 200; round++) {
            List<PastRun> runs = new ArrayList<>();
            Resources before = Resources.NONE;
            for (int i = 0; i < 12; i++) {
                int seconds = random.nextInt(5000);
                int megabytes = random.nextInt(5000);
                int status = random.nextBoolean() ? 0 : -27 - random.nextInt(3);
                runs.add(
                        0,
                        run(
                                "walltime=%d,cput=%d,mem=%dmb".formatted(seconds, seconds, megabytes),
                                seconds,
                                megabytes,
                                status));
                Resources after = ResourceRequestBuilder.parse(
                        ResourceEstimator.of("a", runs).suggested(), new ResourceCatalog(List.of()));
                for (String name :
                        status == 0 ? Set.<String>of() : before.values().keySet()) {
                    assertThat(after.amount(name))
                            .as("%s of %s", name, runs)
                            .isGreaterThanOrEqualTo(before.amount(name));
                }
                assertThat(after.amount("soft_mem")).isLessThanOrEqualTo(after.amount("mem"));
                before = after;
            }
        }
    }

    private static PastRun run(String asked, long seconds, long megabytes, int status) {
        return new PastRun(
                ResourceRequestBuilder.parse(ModelFixtures.parsePairs(asked), new ResourceCatalog(List.of())),
                new ResourceUsage(seconds, seconds * 1000, megabytes * MB, 0),
                status);
    }
}
