package org.partita.server.config.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.value.TextList;
import org.partita.server.StateMachineFixture;

class ConfigurePolicyTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @BeforeEach
    void resources() {
        server.qmgr(
                "create resource rack type=string flag=h",
                "create resource ngpus type=long flag=nh",
                "create resource lic type=long flag=q");
    }

    private Settings policy() {
        return server.view().sched(Sched.DEFAULT).orElseThrow().settings();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    job_sort_formula="ncpus * * 2"             | column 9
    job_sort_formula=ncpu+1                    | in job_sort_formula; did you mean ncpus?
    job_sort_formula=eligible_tme              | did you mean eligible_time?
    job_sort_formula=rack                      | rack is not a numeric
    fairshare_usage_res=ncpus*waltime          | did you mean walltime?
    fairshare_usage_res=eligible_time          | in fairshare_usage_res
    fairshare_entity=planet                    | expected one of
    fairshare_decay_factor=1                   | between 0 and 1
    resource_group="a 1 root 5,b 2 c 5"        | item 2
    job_sort_key="rack HIGH"                   | rack is not a numeric
    job_sort_key="job_priorty HIGH"            | did you mean job_priority?
    node_sort_key="lic LOW"                    | flag h
    node_group_key=ngpus                       | ngpus is not a string
    node_group_key=rak                         | did you mean rack?
    server_dyn_res="ngpus !/bin/true"          | without the flag h
    """)
    void aBadPolicyIsRefusedWithItsPlaceAndTheOldOneStays(String edit, String place) {
        server.qmgr(
                "set sched default job_sort_formula=NCPUS+ngpus*fairshare_factor+eligible_time fairshare_usage_res=cput+lic");
        Settings before = policy();
        assertThat(refusal(() -> server.qmgr("set sched default backfill_depth=9 " + edit))
                        .hint())
                .contains(place);
        assertThat(policy()).isEqualTo(before);
    }

    @Test
    void aFormulaMayUseFunctionsExponentsAndTheSchedulersOwnTerms() {
        String formula = "log(max(ncpus, 2)) + 1e-7 * eligible_time + 10 * fairshare_factor";
        server.qmgr("set sched default job_sort_formula=\"" + formula + "\"");
        assertThat(policy().value(PolicyAttributes.JOB_SORT_FORMULA).text()).isEqualTo(formula);
    }

    @Test
    void theServerAndQueuesAreCheckedToo() {
        for (String line : List.of(
                "set server default job_sort_formula=nosuch",
                "set queue workq node_group_key=nosuch",
                "create access a nodes_with.nosuch=1",
                "set queue workq resources_default.place=group=nosuch")) {
            assertThat(refusal(() -> server.qmgr(line)).code()).as(line).isEqualTo(ErrorCode.UNKNOWN_RESOURCE);
        }
    }

    @Test
    void itemsAreAddedAndRemovedInAnySpelling() {
        server.qmgr(
                "set sched default job_sort_key=\"ncpus HIGH\" job_sort_key+=\"MEM  low\" job_sort_key+=\"ncpus high\"");
        assertThat(policy().value(PolicyAttributes.JOB_SORT_KEY)).isEqualTo(TextList.parse("ncpus HIGH,mem LOW"));
        server.qmgr("set sched default job_sort_key-=\"NCPUS high\"");
        assertThat(policy().value(PolicyAttributes.JOB_SORT_KEY)).isEqualTo(TextList.parse("mem LOW"));
    }

    @Test
    void aTreeIsEditedLineByLineAndStaysWhole() {
        server.qmgr(
                "set sched default resource_group=\"lab 1 root 5\"",
                "set sched default resource_group+=\"alice 2 lab 5\"");
        assertThat(refusal(() -> server.qmgr("set sched default resource_group-=\"lab 1 root 5\""))
                        .hint())
                .contains("parent lab");
        server.qmgr("set sched default resource_group-=\"alice 2  lab 5\"");
        assertThat(policy().get(PolicyAttributes.RESOURCE_GROUP).lines()).containsExactly("lab 1 root 5");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    ngpus | set server default job_sort_formula=NGPUS
    ngpus | set sched default fairshare_usage_res=ngpus*walltime
    ngpus | set sched default job_sort_key="ngpus HIGH"
    ngpus | set sched default node_sort_key="ngpus LOW unused"
    ngpus | set server default restrict_res_to_release_on_suspend=ngpus
    ngpus | set queue workq resources_default.select=1:ngpus=1
    rack  | set queue workq resources_default.place=group=rack
    rack  | set queue workq node_group_key=rack
    rack  | create access lab nodes_with.rack=r1
    lic   | set sched default server_dyn_res="lic !/bin/true"
    lic   | set server default resources_default.preempt_targets=Resource_List.lic=1
    """)
    void aResourceThatASettingNamesKeepsItsTypeAndStays(String resource, String line) {
        server.qmgr(line);
        for (String change : List.of("delete resource " + resource, "set resource " + resource + " type=float")) {
            Refusal refusal = refusal(() -> server.qmgr(change));
            assertThat(refusal.code()).isEqualTo(ErrorCode.RESOURCE_BUSY);
            assertThat(refusal.hint()).endsWith("names it");
        }
    }

    @Test
    void soDoesOneThatAJobTargets() {
        long job = server.submit("preempt_targets=Resource_List.lic=1");
        assertThat(refusal(() -> server.qmgr("delete resource lic")).code()).isEqualTo(ErrorCode.RESOURCE_BUSY);
        server.delete(job);
        server.qmgr("delete resource lic");
    }
}
