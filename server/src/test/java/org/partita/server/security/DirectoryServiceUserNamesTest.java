package org.partita.server.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.refusal;

import io.vertx.core.Future;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.access.Acl;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.server.StateMachineFixture;
import org.partita.server.state.AuthenticatedCaller;

/** User names in the forms that directory services use work like any other, and cannot be mistaken for another name. */
class DirectoryServiceUserNamesTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @ParameterizedTest
    @ValueSource(strings = {"ann@corp.example.org", "CORP\\ann", "ann lee", "ann o'lee@corp"})
    void listsAndLimitsNameThem(String name) {
        AuthenticatedCaller user = new AuthenticatedCaller(name, List.of("domain users@corp"), "head");
        AuthenticatedCaller ann = new AuthenticatedCaller("ann", user.groups(), "head");
        server.qmgr(
                "set queue workq acl_user_enable=true acl_users=\"%s@*\" max_queued=\"[u:%s=1]\"".formatted(name, name),
                "set queue workq acl_group_enable=true acl_groups=\"domain users@corp\"",
                "set server default operators=\"%s@head\"".formatted(name));

        server.submit(user, "", "User_List=" + name);

        assertThat(refusal(() -> server.submit(user, "", "")).line()).contains(name);
        assertThat(refusal(() -> server.submit(ann, "", "")).code()).isEqualTo(ErrorCode.UNAUTHORIZED);
        assertThat(refusal(() -> server.submit(user, "", "User_List=ann")).code())
                .isEqualTo(ErrorCode.BAD_USER);
        assertThat(server.writer.roleOf(user)).isEqualTo(Role.OPERATOR);
        assertThat(server.writer.roleOf(ann)).isEqualTo(Role.USER);
    }

    @ParameterizedTest
    @CsvSource({
        "ann@corp.example.org@head, ann, corp, false",
        "ann@corp.example.org@head, ann@corp.example.org, login, false",
        "ann@head, ann@head, head, false",
        "ann@head, ann@head, login, false",
        "ann@head.example.org, ann@head.example.org, head, false",
        "ann@*, ann@corp, head, false",
        "ann@*, ann@*, head, false",
        "ann@corp@*, ann, corp, false",
        "ann@head@*, ann@head, head, true",
        "ann@head, ann, head, true"
    })
    void anEntryMeansOneUser(String entry, String user, String host, boolean isMeant) {
        assertThat(Acl.admitsUser(List.of(entry), user, host)).isEqualTo(isMeant);
        assertThat(new AuthenticatedCaller(user, List.of(), host).isListedIn(List.of(entry)))
                .isEqualTo(isMeant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ann@* bob@*", "-ann -bob@*", "ann@head bob"})
    void aForgottenCommaIsNoName(String list) {
        assertThat(refusal(() -> server.qmgr("set queue workq acl_users=\"" + list + "\""))
                        .code())
                .isEqualTo(ErrorCode.BAD_VALUE);
        assertThat(refusal(() -> server.qmgr("set server default managers=\"" + list + "\""))
                        .code())
                .isEqualTo(ErrorCode.BAD_HOST);
    }

    @ParameterizedTest
    @CsvSource({"ann, corp, false", "ann@corp, corp, false", "ann@corp, head, false", "ann, head, true"})
    void anEntryThatDeniesKeepsOutWhomeverItCouldMean(String user, String host, boolean isAdmitted) {
        assertThat(Acl.admitsUser(List.of("-ann@corp", "*"), user, host)).isEqualTo(isAdmitted);
    }

    @Test
    void anAccountTellsADomainFromAHost() {
        UserAclResolver lists = new UserAclResolver(name -> Future.succeededFuture(name.equals("ann@corp")));

        assertThat(lists.resolve(List.of(AttributeEdit.set("acl_users", "+ann@corp,bob@corp,*@head")))
                        .result())
                .containsExactly(AttributeEdit.set("acl_users", "+ann@corp@*,bob@corp,*@head"));
        assertThat(lists.resolve(List.of(new AttributeEdit("acl_users", AttributeEdit.Op.SUBTRACT, "gone@corp")))
                        .result())
                .containsExactly(new AttributeEdit("acl_users", AttributeEdit.Op.SUBTRACT, "gone@corp,gone@corp@*"));
    }

    @Test
    void anAccountTellsANameWithABlankFromAForgottenComma() {
        UserAclResolver lists = new UserAclResolver(name -> Future.succeededFuture(name.equals("ann lee")));
        AttributeEdit groups = AttributeEdit.set("acl_groups", "domain users");

        assertThat(lists.resolve(List.of(AttributeEdit.set("acl_users", "bob, -ann lee"), groups))
                        .result())
                .containsExactly(AttributeEdit.set("acl_users", "bob,-ann lee@*"), groups);
        assertThat(lists.resolve(List.of(new AttributeEdit("acl_users", AttributeEdit.Op.SUBTRACT, "long gone")))
                        .result())
                .containsExactly(new AttributeEdit("acl_users", AttributeEdit.Op.SUBTRACT, "long gone@*"));
        assertThat(lists.resolve(List.of(AttributeEdit.set("acl_resv_users", "ann bob")))
                        .cause())
                .hasMessageContainingAll("'ann bob'", "commas");
    }
}
