package org.partita.server.config.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Owner;
import org.partita.core.json.Json;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PolicyFile;
import org.partita.core.policy.SortKey;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.StateMachineFixture;
import org.partita.server.config.ConfigObjectWriter;

class ImportSchedPrivTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @Test
    void onlyWhatChangedInTheFilesIsApplied() {
        server.qmgr("set sched default round_robin=true");
        assertThat(upload("backfill_depth=2", "unknown_shares=5", "fair_share=True")
                        .changed())
                .hasSize(3);
        server.qmgr("set sched default backfill_depth=7 unknown_shares=7");

        assertThat(upload("unknown_shares=6", "backfill_depth=2").changed())
                .containsExactly("fair_share", "unknown_shares");
        assertThat(shown("backfill_depth", "unknown_shares", "fair_share", "round_robin"))
                .isEqualTo("7 6 False True");
    }

    @Test
    void aStandbysFilesUndoNothingThatTheOtherServersFilesOrQmgrHaveSet() {
        upload("backfill_depth=2", "fair_share=True");
        server.qmgr("set sched default backfill_depth=7");
        assertThat(uploadFrom("copy", "backfill_depth=2", "unknown_shares=6").changed())
                .containsExactly("unknown_shares");
        assertThat(uploadFrom("untouched").changed()).isEmpty();
        assertThat(upload("backfill_depth=2", "fair_share=True").changed()).isEmpty();
        assertThat(shown("backfill_depth", "unknown_shares", "fair_share")).isEqualTo("7 6 True");
        assertThat(upload("backfill_depth=2").changed()).containsExactly("fair_share");
    }

    @Test
    void theSameFilesAgainCostNoWriteAndTheRecordOfThemIsStored() {
        upload("job_sort_key=mem LOW", "job_sort_key=ncpus HIGH");
        assertThat(sched().settings().get(PolicyAttributes.JOB_SORT_KEY).prime())
                .map(SortKey::name)
                .containsExactly("mem", "ncpus");
        assertThat(Json.read(Json.text(sched()), ConfigObject.class)).isEqualTo(sched());

        Sched before = sched();
        upload("job_sort_key=mem LOW", "job_sort_key=ncpus HIGH");
        assertThat(sched()).isSameAs(before);
    }

    @Test
    void aRefusedLineChangesNothingAndIsTheCommentUntilItIsMended() {
        server.qmgr("set sched default comment=mine");
        upload("backfill_depth=2");
        String[] lines = {"fair_share=True", "job_sort_key=mem LOW", "job_sort_key=gpus UP"};
        assertThat(upload(lines).fault()).startsWith("sched_config line 3: ").contains("gpus");
        assertThat(shown("backfill_depth", "fair_share", "comment")).startsWith("2 False sched_config line 3: ");

        lines[2] = "job_sort_key=ncpus HIGH";
        assertThat(upload(lines).changed()).containsExactly("backfill_depth", "fair_share", "job_sort_key");
        assertThat(shown("comment")).isEqualTo("mine");
    }

    @Test
    void aSortKeyThatNamesNoResourceCostsOnlyItsLineUntilTheResourceExists() {
        String[] lines = {"fair_share=True", "job_sort_key=lic LOW", "job_sort_key=mem LOW"};
        assertThat(upload(lines).changed()).containsExactly("fair_share", "job_sort_key");
        assertThat(shown("import_warnings")).startsWith("sched_config line 2: job_sort_key is refused and left out: ");

        server.qmgr("create resource lic type=long");
        assertThat(upload(lines).changed()).containsExactly("job_sort_key");
        assertThat(shown("import_warnings")).isEmpty();
    }

    @Test
    void theDefaultOfACopiedFileYieldsToQmgr() {
        ImportSchedPriv copy = new ImportSchedPriv(
                Sched.DEFAULT,
                new FromSched.PolicyUpload(
                        List.of(new FromSched.Setting("unknown_shares", "0", PolicyFile.OPENPBS_DEFAULT_SOURCE)),
                        List.of(),
                        null));
        server.qmgr("set sched default unknown_shares=7");
        server.run(copy);
        assertThat(shown("unknown_shares")).isEqualTo("7");

        server.qmgr("unset sched default unknown_shares");
        server.run(copy);
        server.run(copy);
        assertThat(shown("unknown_shares")).isEqualTo("0");
    }

    @Test
    void aSchedulerUploadsOnlyPolicy() {
        assertThat(upload("backfill_depth=2", "sched_host=elsewhere").fault())
                .isEqualTo("sched_config line 2: sched_host is no part of the policy");
        assertThat(sched().settings().find(Sched.HOST)).isEmpty();
    }

    @Test
    void theSchedulersOwnFindingsAreShown() {
        server.run(
                new ImportSchedPriv(Sched.DEFAULT, new FromSched.PolicyUpload(List.of(), List.of("one", "two"), null)));
        server.run(new ImportSchedPriv(
                Sched.DEFAULT, new FromSched.PolicyUpload(List.of(), List.of(), "holidays line 2: bad")));
        assertThat(shown("import_warnings", "comment")).isEqualTo("one; two holidays line 2: bad");
    }

    private ToSched.PolicyImported upload(String... lines) {
        return uploadFrom("head", lines);
    }

    private ToSched.PolicyImported uploadFrom(String origin, String... lines) {
        List<FromSched.Setting> settings = IntStream.range(0, lines.length)
                .mapToObj(i -> new FromSched.Setting(
                        lines[i].split("=", 2)[0], lines[i].split("=", 2)[1], "sched_config line " + (i + 1)))
                .toList();
        return server.run(
                new ImportSchedPriv(Sched.DEFAULT, new FromSched.PolicyUpload(settings, List.of(), null, origin)));
    }

    private Sched sched() {
        return server.view().sched(Sched.DEFAULT).orElseThrow();
    }

    private String shown(String... attributes) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
            new ConfigObjectWriter(server.writer.serverIdentity(), name -> true)
                    .write(
                            json,
                            new JobVisibility(server.view(), new Owner("alice", List.of("users"), "login"), Role.USER),
                            sched(),
                            false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        JsonNode object = Json.read(text.toString(), JsonNode.class);
        return Stream.of(attributes).map(name -> object.path(name).asText()).collect(Collectors.joining(" "));
    }
}
