package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.ROOT;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.SubmitRequest;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Reason;
import org.partita.core.job.Owner;
import org.partita.server.StateMachineFixture;
import org.partita.server.state.AuthenticatedCaller;

class JobAccessListTest {
    private static final AuthenticatedCaller CAROL =
            new AuthenticatedCaller("carol", List.of("users", "lab"), "login.example.org");
    private final StateMachineFixture server = new StateMachineFixture();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    acl_user_enable=true acl_users=carol                | UNAUTHORIZED
    acl_user_enable=true acl_users=-alice               | UNAUTHORIZED
    acl_user_enable=true acl_users=alice@other,*@*.org  | UNAUTHORIZED
    acl_group_enable=true acl_groups=lab                | UNAUTHORIZED
    acl_host_enable=true acl_hosts=*.EXAMPLE.org        | BAD_HOST
    """)
    void aListOnAQueueOrTheServerAdmitsCarolAndNotAlice(String settings, ErrorCode code) {
        for (String place : List.of("queue workq", "server default")) {
            StateMachineFixture guarded = new StateMachineFixture();
            guarded.qmgr("set " + place + " " + settings);
            guarded.submit(CAROL, "", "");
            Refusal refusal = refusal(() -> guarded.submit(""));
            assertThat(refusal.code()).isEqualTo(code);
            assertThat(refusal.hint()).endsWith("does not admit alice@head");
        }
    }

    @Test
    void theServersListsNeverShutOutRootOnItsHost() {
        server.qmgr("set server default acl_user_enable=true acl_host_enable=true");
        server.submit(ROOT, "", "");
        assertThat(refusal(() -> server.submit(new AuthenticatedCaller("root", List.of(), "other"), "", ""))
                        .code())
                .isEqualTo(ErrorCode.BAD_HOST);
    }

    @Test
    void routingPassesOverAQueueThatKeepsTheOwnerOut() {
        server.createQueue("lab", "acl_group_enable=true acl_groups=lab");
        server.qmgr("create queue router queue_type=route route_destinations=lab,workq enabled=true started=true");
        assertThat(Stream.of(CAROL, ALICE)
                        .map(who -> server.job(server.submit(who, "", "queue=router"))
                                .queue()))
                .containsExactly("lab", "workq");
    }

    @ParameterizedTest
    @ValueSource(strings = {"acl_users=carol", "acl_groups=lab", "acl_projects=x"})
    void aNodesListAndARuleForFutureNodesKeepOthersOff(String list) {
        server.qmgr("create resource owner type=string flag=h", "create access lab nodes_with.owner=lab " + list);
        server.addNodes("listed", "ruled", "open");
        server.qmgr(
                "set node listed " + list,
                "set node ruled resources_available.owner=lab",
                "set node open resources_available.owner=all");
        long outsider = server.submit("");
        for (String node : List.of("listed", "ruled")) {
            assertThat(server.propose(outsider, node)).contains(new Reason.NodeUnusable(node));
            assertThat(server.propose(server.submit(CAROL, "", "project=x"), node))
                    .isEmpty();
        }
        assertThat(server.propose(server.submit(""), "open")).isEmpty();
        server.qmgr("delete access lab");
        assertThat(server.propose(outsider, "ruled")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    lab                   | lab
    users, lab@head       | lab
    lab@elsewhere,users   | users
    """)
    void groupListChoosesTheJobsGroup(String list, String group) {
        Owner owner = server.job(server.run(inGroup(list))).spec().owner();
        assertThat(owner.group()).isEqualTo(group);
        assertThat(owner.groups()).containsExactlyInAnyOrder("users", "lab");
    }

    @Test
    void theChosenGroupIsTheOneThatLimitsCount() {
        server.qmgr("set server default max_queued=[g:lab=0]");
        server.submit(CAROL, "", "");
        assertThat(refusal(() -> server.run(inGroup("lab"))).code()).isEqualTo(ErrorCode.JOB_LIMIT);
    }

    @Test
    void aGroupThatCannotBeHadIsRefused() {
        for (String list : List.of("wheel", "lab@elsewhere")) {
            assertThat(refusal(() -> server.run(inGroup(list))).code()).isEqualTo(ErrorCode.BAD_GROUP);
        }
        assertThat(refusal(() -> new StateMachineFixture("carol").run(inGroup("lab")))
                        .hint())
                .contains("root");
    }

    @Test
    void namesFromADirectoryServiceMayHoldAnAt() {
        AuthenticatedCaller dave =
                new AuthenticatedCaller("dave@example.org", List.of("users", "lab@example.org"), "login");
        server.qmgr(
                "set queue workq acl_user_enable=true acl_users=dave@example.org@login acl_group_enable=true acl_groups=lab@example.org");
        long job = server.run(new SubmitJob(
                dave,
                SubmitRequest.verbatim("true", null, null, Map.of("group_list", "lab@example.org"), Map.of(), null),
                null));
        assertThat(server.job(job).spec().owner().group()).isEqualTo("lab@example.org");
        AuthenticatedCaller namesake = new AuthenticatedCaller("dave", dave.groups(), "login");
        assertThat(refusal(() -> server.submit(namesake, "", "")).code()).isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    private static SubmitJob inGroup(String list) {
        return new SubmitJob(
                CAROL, SubmitRequest.verbatim("true", null, null, Map.of("group_list", list), Map.of(), null), null);
    }
}
