package org.partita.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.job.JobAttributes;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.value.Value;

/** Parses each input as every attribute of jobs, reservations and configuration objects. */
class AttributeFuzzTest {
    private static final List<AttributeType<?>> TYPES = Stream.concat(
                    Stream.of(ObjectKind.values()).map(ObjectKind::table),
                    Stream.of(JobAttributes.TABLE, ReservationAttributes.TABLE))
            .flatMap(table -> table.all().stream())
            .<AttributeType<?>>map(Attribute::type)
            .distinct()
            .toList();

    @ValueSource(
            strings = {
                "[u:alice=2],[g:PBS_GENERIC=4],[o:PBS_ALL=9]",
                "+alice@*.org,-bob",
                "ncpus HIGH unused prime,job_priority LOW",
                "express_queue, normal_jobs+fairshare",
                "SCR 80 SC 50 S",
                "in@host:/in,b@h:c",
                "FREQ=WEEKLY;COUNT=3;BYDAY=MO",
                "true prime,false non_prime",
                "lic !/bin/count -x",
                "ncpus*walltime",
                "https://example.org:1/x",
                "01:00:00",
                "queue=workq,Resource_List.ncpus=2",
                "1-9:2",
                "Europe/Paris"
            })
    @Timeout(FuzzChecks.TIMEOUT_SECONDS)
    @FuzzTest
    void isReadOrRefused(@NotNull String input) {
        String text = FuzzChecks.sometimesInflated(input);
        for (AttributeType<?> type : TYPES) {
            // A value that is accepted for storage must always be readable again.
            FuzzChecks.tryParse(() -> type.parser().apply(text))
                    .ifPresent(stored -> assertThat(type.reader().apply(stored))
                            .as(type.syntaxHelp())
                            .isNotNull());
            FuzzChecks.assertRoundTrip(text, type.parser(), Value::text);
        }
    }
}
