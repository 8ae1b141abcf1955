package org.partita.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.time.ZonedDateTime;
import java.util.function.Function;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Dependencies;
import org.partita.core.job.JobRef;
import org.partita.core.resource.ResourceType;
import org.partita.core.syntax.PbsDateTimeParser;
import org.partita.core.value.Value;

/** Parses each input as every type of resource, and as array indices, dependencies, a job id and a time. */
class ValueFuzzTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-01-31T12:00+01:00[Europe/Paris]");

    @ValueSource(
            strings = {
                "1.5gb",
                "8kw",
                "9223372036854775807b",
                "100:00:01.5",
                "-1.25e3",
                "True",
                "a,\"b,c\",d",
                "1-100:7,3,200-201",
                "afterok:1.head:2[],on:2,before:3",
                "12[3-9:2].head",
                "202603290230.59"
            })
    @Timeout(FuzzChecks.TIMEOUT_SECONDS)
    @FuzzTest
    void isReadOrRefused(@NotNull String input) {
        String text = FuzzChecks.sometimesInflated(input);
        for (ResourceType type : ResourceType.values()) {
            FuzzChecks.assertRoundTrip(text, type::parse, Value::text);
        }
        FuzzChecks.assertRoundTrip(text, ArrayIndices::parse, ArrayIndices::text);
        FuzzChecks.tryParse(() -> Dependencies.parse(text))
                .filter(read -> !read.equals(Dependencies.NONE))
                .ifPresent(read ->
                        FuzzChecks.assertRoundTrip(text, Dependencies::parse, each -> each.text(Long::toString)));
        FuzzChecks.tryParse(() -> JobRef.parse(text))
                .flatMap(Function.identity())
                .ifPresent(job -> assertThat(JobRef.parse(job.text("head"))).contains(job));
        FuzzChecks.tryParse(() -> PbsDateTimeParser.parse(text, NOW));
    }
}
