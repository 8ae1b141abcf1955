package org.partita.server.config.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.limit.LimitKind;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;
import org.partita.server.StateMachineFixture;

class ConfigureLimitsTest {
    private final StateMachineFixture server = new StateMachineFixture();

    private Settings workq() {
        return server.view().queue("workq").orElseThrow().settings();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    max_run=[o:PBS_ALL=3]                   | [o:PBS_ALL=3]
    max_run+=[g:staff=4]                    | [g:staff=4],[u:PBS_GENERIC=1],[u:bob=2]
    max_run+=[u:bob=5]                      | [u:PBS_GENERIC=1],[u:bob=5]
    MAX_RUN+="[ U : pbs_generic = 7 ] , "   | [u:PBS_GENERIC=7],[u:bob=2]
    max_run-=[u:bob]                        | [u:PBS_GENERIC=1]
    max_run-=[u:bob=2],[u:nobody]           | [u:PBS_GENERIC=1]
    max_run-=[u:bob],[u:PBS_GENERIC]        |
    max_run                                 |
    """)
    void eachHolderHasOneLimit(String edit, String expected) {
        server.qmgr("set queue workq max_run=[u:bob=2],[u:PBS_GENERIC=1]", "set queue workq " + edit);
        assertThat(Optional.ofNullable(workq().value(LimitKind.RUN.jobsAttribute()))
                        .map(Value::text))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void aResourcesLimitsAreInItsUnitsAndGoWithIt() {
        server.qmgr(
                "create resource lic type=long flag=q",
                "set queue workq max_run_res.MEM=[u:bob=2GB] max_run_res.mem+=[u:alice=1gb] max_run_res.lic=[u:bob=1]");
        assertThat(refusal(() -> server.qmgr("set resource lic type=size")).code())
                .isEqualTo(ErrorCode.RESOURCE_BUSY);
        server.qmgr("delete resource lic");
        assertThat(workq().resources(LimitKind.RUN.resourcesAttribute()).values())
                .containsExactly(Map.entry("mem", TextList.parse("[u:alice=1gb],[u:bob=2gb]")));
        server.qmgr("unset queue workq max_run_res");
        assertThat(workq().has(LimitKind.RUN.resourcesAttribute())).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    max_run=5                        | BAD_VALUE         | expected [u:NAME=N]
    max_run=[u:PBS_ALL=1]            | BAD_VALUE         | o: goes with PBS_ALL
    max_run=[u:alice=-1]             | BAD_VALUE         | 0 or more
    max_run=[u:alice=1],[u:alice=2]  | BAD_VALUE         | u:alice is given twice
    max_run_res=[u:alice=1]          | BAD_VALUE         | needs a resource
    max_run_res.foo=[u:alice=1]      | UNKNOWN_RESOURCE  |
    max_run_res.arch=[u:alice=1]     | BAD_VALUE         | numeric
    max_run_res.mem=[u:alice=lots]   | BAD_VALUE         | max_run_res.mem
    max_run.ncpus=[u:alice=1]        | UNKNOWN_ATTRIBUTE | takes no resource
    max_user_res.arch=linux          | BAD_VALUE         | 0 or more
    acl_users="alice bob"            | BAD_VALUE         | commas
    """)
    void aBadValueIsRefusedWithItsCause(String edit, ErrorCode code, String cause) {
        Refusal refusal = refusal(() -> server.qmgr("set server default " + edit));
        assertThat(refusal.code()).isEqualTo(code);
        if (cause != null) {
            assertThat(refusal.hint()).contains(cause);
        }
    }

    @Test
    void aSettingWithoutEffectIsReportedOnce() {
        assertThat(server.qmgr(
                        "set queue workq acl_users=alice",
                        "set queue workq acl_users+=bob",
                        "set queue workq acl_user_enable=true"))
                .containsExactly("acl_users has no effect until acl_user_enable is True");
        assertThat(server.qmgr("unset queue workq acl_users"))
                .singleElement()
                .asString()
                .contains("admits nobody");
        assertThat(
                        server.qmgr(
                                "set queue workq acl_users=-bob@*.example.org,a.b@*,*@head.example.org acl_host_enable=true acl_hosts=*.org,*1"))
                .map(warning -> warning.split(" matches no command", -1)[0])
                .containsExactly("*.org in acl_hosts", "-bob@*.example.org in acl_users");
        assertThat(server.qmgr("create queue router queue_type=route max_queued=[u:bob=1] max_run=[u:bob=1]"))
                .singleElement()
                .asString()
                .contains("routing queue");
        assertThat(server.qmgr("create resource speed type=long flag=h", "set queue workq max_run_res.speed=[u:bob=1]"))
                .singleElement()
                .asString()
                .contains("counts nothing");
    }
}
