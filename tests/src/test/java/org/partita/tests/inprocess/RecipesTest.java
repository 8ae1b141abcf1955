package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.commands.qmgr.QmgrFileReader;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Refusal;
import org.partita.server.StateMachineFixture;
import org.partita.server.config.command.ConfigureObject;
import org.partita.server.os.SafeFiles;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.simulation.InProcessCluster;

/** Checks that each shipped recipe does what its comments say, on nodes with 4 CPUs. */
class RecipesTest {
    private static final Path RECIPES = CheckoutPaths.ROOT.resolve("config/src/main/installation/share/recipes");
    private static final AuthenticatedCaller PHYSICIST = member("physics");
    private static final AuthenticatedCaller BIOLOGIST = member("biology");
    private static final int FOR_EVER = 1_000_000;

    private final InProcessCluster cluster = new InProcessCluster();

    static Stream<String> recipes() {
        return SafeFiles.list(RECIPES).stream()
                .map(file -> file.getFileName().toString().replace(".qmgr", ""));
    }

    @ParameterizedTest
    @MethodSource("recipes")
    void theAuditFindsNothing(String recipe) throws IOException {
        follow(recipe, 4);
        assertThat(cluster.checkConfig()).isEmpty();
    }

    @Test
    void inALabOneMayFillTheClusterAndTheNextPersonGoesFirst() throws IOException {
        follow("small-lab", 1);
        long first = submit(StateMachineFixture.ALICE, 10, "ncpus=4", "");
        long second = submit(StateMachineFixture.ALICE, 10, "ncpus=4", "");
        long bobs = submit(StateMachineFixture.BOB, 10, "ncpus=4", "");
        assertThat(cluster.states(first, second, bobs)).isEqualTo("RQQ");
        cluster.advance(12);
        assertThat(cluster.states(second, bobs)).isEqualTo("QR");
    }

    @Test
    void inALabOneQuickJobEachSuspendsALongOneWhichThenGoesOn() throws IOException {
        follow("small-lab", 1);
        long slow = submit(StateMachineFixture.ALICE, FOR_EVER, "ncpus=4", "");
        long quick = submit(StateMachineFixture.BOB, 5, "ncpus=1", "queue=quick");
        long another = submit(StateMachineFixture.BOB, 5, "ncpus=1", "queue=quick");
        assertThat(cluster.states(slow, quick, another)).isEqualTo("SRQ");
        cluster.advance(15);
        assertThat(cluster.states(slow, quick, another)).isEqualTo("RFF");
    }

    @Test
    void inALabASuspendedJobsMemoryIsNotGivenAway() throws IOException {
        follow("small-lab", 1);
        long slow = submit(StateMachineFixture.ALICE, FOR_EVER, "ncpus=4,mem=7gb", "");
        assertThat(cluster.states(slow, submit(StateMachineFixture.BOB, 5, "ncpus=1,mem=2gb", "queue=quick")))
                .isEqualTo("RQ");
    }

    @ParameterizedTest
    @CsvSource({
        "small-lab, workq, walltime=168:00:01",
        "small-lab, quick, walltime=00:30:01",
        "small-lab, quick, ncpus=3",
        "bought-shares, workq, walltime=48:00:01"
    })
    void aJobPastItsQueuesBoundIsRefused(String recipe, String queue, String request) throws IOException {
        follow(recipe, 1);
        assertThatThrownBy(() -> submit(StateMachineFixture.ALICE, 1, request, "queue=" + queue))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.hint()).contains("takes at most"));
    }

    @Test
    void groupsThatAllHaveWorkGetWhatTheyBoughtAndAGuestNothing() throws IOException {
        follow("bought-shares", 1);
        List<String> groups = List.of("guests", "chem", "bio", "astro");
        cluster.qmgr("set queue workq started=false");
        groups.forEach(group -> submit(member(group), 5, "ncpus=1,walltime=6", "array_indices_submitted=1-500"));
        cluster.qmgr("set queue workq started=true");
        cluster.advance(300);
        double all = groups.stream()
                .mapToDouble(group -> cluster.fairshareUsage("default", group))
                .sum();
        assertThat(groups.stream()
                        .mapToDouble(group -> 100 * cluster.fairshareUsage("default", group) / all)
                        .toArray())
                .containsExactly(new double[] {0, 20, 30, 50}, Offset.offset(1.0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"chem", "guests"})
    void whatTheOtherGroupsLeaveIdleAnyoneMayUse(String group) throws IOException {
        follow("bought-shares", 2);
        assertThat(cluster.states(submit(member(group), FOR_EVER, "select=2:ncpus=4", "")))
                .isEqualTo("R");
    }

    @Test
    void aCommunitysJobsGoToItsOwnNodesAndAStrangersAreRefused() throws IOException {
        follow("lending-communities", 4);
        assertThat(cluster.nodesOf(submit(BIOLOGIST, FOR_EVER, "select=2:ncpus=4", "")))
                .containsOnly("node3", "node4");
        assertThat(cluster.nodesOf(submit(PHYSICIST, FOR_EVER, "select=2:ncpus=4", "")))
                .containsOnly("node1", "node2");
        assertThatThrownBy(() -> submit(member("law"), 1, "ncpus=1", ""))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.hint()).contains("acl_groups"));
    }

    @ParameterizedTest
    @CsvSource({"physics, biology", "biology, physics"})
    void aCommunityBorrowsIdleNodesAndGivesThemBackAfterAMinute(String borrower, String owner) throws IOException {
        follow("lending-communities", 4);
        long atHome = submit(member(borrower), FOR_EVER, "select=2:ncpus=4", "");
        long guest = submit(member(borrower), FOR_EVER, "select=2:ncpus=4", "");
        long owners = submit(member(owner), FOR_EVER, "ncpus=4", "");
        cluster.advance(55);
        assertThat(cluster.states(atHome, guest, owners)).isEqualTo("RRQ");
        cluster.advance(10);
        assertThat(cluster.states(atHome, guest, owners)).isEqualTo("RQR");
    }

    private void follow(String recipe, int nodes) throws IOException {
        for (int i = 1; i <= nodes; i++) {
            cluster.startMom("node" + i);
        }
        cluster.runUntilIdle();
        for (ConfigureObject command :
                QmgrFileReader.read(RECIPES.resolve(recipe + ".qmgr"), StateMachineFixture.ROOT)) {
            assertThat(cluster.server.run(command))
                    .as("the warnings of %s", command)
                    .isEmpty();
        }
        cluster.server
                .view()
                .scheds()
                .map(Sched::name)
                .filter(name -> !name.equals(Sched.DEFAULT))
                .toList()
                .forEach(cluster::startSched);
        cluster.runUntilIdle();
    }

    private long submit(AuthenticatedCaller caller, long seconds, String resources, String attributes) {
        long job = cluster.submitOnly(caller, seconds, resources, attributes);
        cluster.runUntilIdle();
        return job;
    }

    private static AuthenticatedCaller member(String group) {
        return new AuthenticatedCaller(group + "1", List.of(group), "head");
    }
}
