package org.partita.core.hook;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.cluster.HookEvent;

class HookResponseTest {
    private static HookResponse answer(HookEvent event, String printed) {
        return HookResponse.parse(event, printed.replace('`', '"'));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \r\n", "{}", "{`reject`: null}", "{`job`: {`resources`: {}}}"})
    void theseAcceptTheEventAsItIs(String printed) {
        HookResponse hookResponse = answer(HookEvent.QUEUEJOB, printed);
        assertThat(hookResponse.failure()).isNull();
        assertThat(hookResponse.rejectReason()).isEmpty();
        assertThat(hookResponse.changes("job.resources")).isEmpty();
    }

    @Test
    void changesSetAndRemoveNames() {
        HookResponse hookResponse =
                answer(HookEvent.QUEUEJOB, "{`job`: {`resources`: {`A`: 3600, `b`: null, `d`: true, `e`: 1.5e3}}}");
        assertThat(hookResponse.applyChanges(
                        "job.resources", Map.of("a", "1", "b", "2", "c", "3"), name -> name.toLowerCase(Locale.ROOT)))
                .isEqualTo(Map.of("a", "3600", "c", "3", "d", "true", "e", "1500"));
    }

    @Test
    void aMessageIsOneBoundedLine() {
        assertThat(answer(HookEvent.QUEUEJOB, "{`reject`: `a\\nb\\u001b`}").rejectReason())
                .contains("a b?");
        assertThat(answer(HookEvent.QUEUEJOB, "{`reject`: ``}").rejectReason()).contains("no reason given");
        assertThat(answer(HookEvent.EXECJOB_END, "{`offline`: `" + "x".repeat(9000) + "`}")
                        .offlineReason()
                        .orElseThrow())
                .hasSize(500);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            checking {}                          | other than one JSON object: checking {}
            {} {}                                | other than one JSON object
            null                                 | it must be an object
            {`rejected`: `no`}                   | queuejob takes no rejected, only reject, job.attributes
            {`offline`: `no`}                    | queuejob takes no offline
            {`reject`: true}                     | reject must be a string
            {`job`: {`resources`: {`a`: `\\udce9`}}}| half a surrogate pair
            {`job`: 1}                           | job.* must be in an object
            {`job`: {`amounts`: {}}}             | takes no job.amounts
            {`job.resources`: {}}                | takes no job.resources
            {`job`: {`resources`: {`a`: []}}}    | job.resources must be an object of
            {`job`: {`resources`: {`a`: 1e9999}}}| job.resources must be an object of
            """)
    void anythingElseIsAFailureThatNamesItsCause(String printed, String failure) {
        assertThat(answer(HookEvent.QUEUEJOB, printed).failure()).contains(failure);
    }
}
