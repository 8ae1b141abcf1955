package org.partita.mom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.job.JobAttributes;
import org.partita.core.stream.StreamOperation;
import org.partita.core.stream.StreamResult;
import org.partita.core.stream.StreamSource;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.RunNotice;
import org.partita.core.wire.ToMom;
import org.partita.mom.launch.ShepherdFields;

/**
 * A job's owner plants links to root's files wherever the mom or the shepherd may read or write. Those files must stay
 * unread and unchanged.
 */
class SymlinkAttackTest {

    @RegisterExtension
    static final RealMomFixture node = new RealMomFixture();

    /** Anyone may enter this directory, but only root may change it or read its file. */
    private Path vault;

    private Path file;
    private final String secret = UUID.randomUUID().toString();
    private Map<String, Object> before;

    @BeforeAll
    static void needsRoot() {
        assumeTrue(RealMomFixture.isRoot());
    }

    @BeforeEach
    void makeVault() throws IOException {
        vault = Files.setAttribute(Files.createTempDirectory(node.workDirectory, "vault"), "unix:mode", 0755);
        file = Files.setAttribute(Files.writeString(vault.resolve("file"), secret), "unix:mode", 0400);
        before = facts();
    }

    @AfterEach
    void vaultIsUntouched() throws IOException {
        assertThat(vault.toFile().list()).containsExactly("file");
        assertThat(file).hasContent(secret);
        assertThat(facts()).isEqualTo(before);
        try (Stream<Path> all = Files.walk(node.conf.home().root())) {
            assertThat(all.filter(this::isCopy)).isEmpty();
        }
    }

    private Map<String, Object> facts() throws IOException {
        return Files.readAttributes(file, "unix:uid,gid,mode,lastModifiedTime");
    }

    private boolean isCopy(Path path) {
        try {
            return Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)
                    && !Files.isSameFile(path, file)
                    && new String(Files.readAllBytes(path), StandardCharsets.ISO_8859_1).contains(secret);
        } catch (NoSuchFileException gone) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private LaunchBuilder job() throws IOException {
        LaunchBuilder job = node.job();
        Files.writeString(
                node.conf.home().momPrivRoot().resolve("config"),
                "$jobdir_root \"%1$s\"\n$tmpdir \"%1$s\"\n".formatted(node.file(job, "")));
        return job.user("daemon").variable("VAULT", vault).killDelay(0);
    }

    /** The test creates the links itself, since most kernels do not let a user hard-link another user's file. */
    private void link(String kind, Path at) throws IOException {
        Files.deleteIfExists(at);
        if (kind.equals("hard")) {
            Files.createLink(at, file);
        } else {
            Files.createSymbolicLink(at, kind.equals("dangling") ? vault.resolve("new") : file);
        }
    }

    private static StreamResult ask(LongFunction<ToMom> question) {
        int asked = node.server.received(FromMom.StreamResponse.class).size();
        node.server.send(question.apply(asked));
        RealMomFixture.awaitCondition(
                () -> node.server.received(FromMom.StreamResponse.class).size() > asked);
        return node.server.received(FromMom.StreamResponse.class).get(asked).result();
    }

    @ParameterizedTest
    @ValueSource(strings = {"symbolic", "hard", "dangling"})
    void inOutputAndStagingPaths(String kind) throws IOException {
        LaunchBuilder job = job().option(JobAttributes.SANDBOX, "PRIVATE").script("echo out; echo err >&2; echo x >x");
        for (String name : List.of("out", "err", "target")) {
            link(kind, node.file(job, name));
        }
        assertThat(node.run(job.option(JobAttributes.STAGE_OUT, "x@n1:" + node.file(job, "target")))
                        .detail())
                .contains("Permission denied", "stageout of x failed");

        LaunchBuilder reader = job().script("true");
        link(kind, node.file(reader, "source"));
        String stageIn = node.file(reader, "copy") + "@n1:" + node.file(reader, "source");
        assertThat(node.run(reader.option(JobAttributes.STAGE_IN, stageIn)).detail())
                .contains("stagein of");

        LaunchBuilder writer = job().script("true");
        link(kind, node.file(writer, "copy"));
        stageIn = node.file(writer, "copy") + "@n1:" + Files.writeString(node.file(writer, "source"), "x");
        assertThat(node.run(writer.option(JobAttributes.STAGE_IN, stageIn)).detail())
                .contains("stagein of");
    }

    @ParameterizedTest
    @ValueSource(strings = {"symbolic", "hard"})
    void inPlaceOfOutputWhileTheJobRuns(String kind) throws IOException {
        LaunchBuilder job = job().script("echo >\"$WORK/up\"; until [ -e \"$WORK/go\" ]; do sleep 0.02; done");
        node.start(job.option(JobAttributes.STAGE_OUT, node.file(job, "out") + "@n1:" + node.file(job, "copy")));
        node.awaitLine(job, "up");
        link(kind, node.file(job, "out"));
        link(kind, node.file(job, "err"));
        node.server.send(new ToMom.DeliverNotice(job.run(), new RunNotice.Message("written", true, true)));
        ask(id -> new ToMom.OpenStream(id, job.run(), "ab", new StreamSource.OutputFile(false, false)));
        assertThat(ask(id -> new ToMom.OperateOnStream(id, job.run(), "ab", new StreamOperation.Read(0)))
                        .toString())
                .contains("Failed", "Permission denied");
        RealMomFixture.awaitCondition(() ->
                node.runDirectory(job).toFile().list((directory, name) -> name.startsWith("notice.")).length == 0);
        Files.createFile(node.file(job, "go"));
        assertThat(node.server.awaitEnd(job.run()).detail()).contains("Permission denied");
    }

    @Test
    void inPlaceOfTheFileThatIsToldOfAKill() throws IOException {
        LaunchBuilder job = job().requesting("select=1:ncpus=1,walltime=1")
                .script("ln -sf \"$VAULT/file\" \"$WORK/err\"; exec sleep 600");
        node.run(job);
        assertThat(node.file(job, "err")).isSymbolicLink();
    }

    @ParameterizedTest
    @ValueSource(strings = {"TMPDIR", "PBS_JOBDIR"})
    void inAndInPlaceOfDirectoriesThatAreRemoved(String variable) throws IOException {
        LaunchBuilder job = job().option(JobAttributes.SANDBOX, "PRIVATE").script("""
                cd "$%s" && mkdir shut && ln -s "$VAULT" "$VAULT/file" shut && chmod 500 shut && pwd
                until [ -e hard ]; do sleep 0.02; done
                """.formatted(variable));
        Path directory = Path.of(node.awaitLine(node.start(job), "out"));
        link("hard", directory.resolve("hard"));
        node.server.awaitEnd(job.run());
        assertThat(directory).doesNotExist();

        LaunchBuilder swapper = job().option(JobAttributes.SANDBOX, "PRIVATE")
                .script("cd /; rmdir \"$%1$s\" && ln -s \"$VAULT\" \"$%1$s\" && echo \"$%1$s\"".formatted(variable));
        node.run(swapper);
        assertThat(Path.of(node.awaitLine(swapper, "out"))).doesNotExist();
    }

    @Test
    void inPlaceOfOutputThatWaitsInTheSpool() throws IOException {
        LaunchBuilder job = job().option(JobAttributes.REMOVE_FILES, "oe").script("""
                until [ -s "$WORK/file" ]; do sleep 0.02; done
                kept=$(cat "$WORK/file") && rm -r "${kept%/*}" && ln -s "$VAULT" "${kept%/*}" && echo "${kept%/*}" >"$WORK/kept"
                """);
        node.server.awaitSample(node.start(job.outputSpec("/nowhere/out", "/nowhere/err", "oe", "n"))
                .run());
        String file = ShepherdFields.parse(
                        Files.readAllBytes(node.runDirectory(job).resolve("status")))
                .first("stdout")
                .orElseThrow();
        Files.setAttribute(Files.writeString(node.file(job, "draft"), file), "unix:mode", 0644);
        Files.move(node.file(job, "draft"), node.file(job, "file"));
        node.server.awaitEnd(job.run());
        assertThat(Path.of(node.awaitLine(job, "kept"))).doesNotExist();
    }

    @Test
    void theSpoolTakesNone() throws IOException {
        LaunchBuilder job = job().script("""
                cd "${PBS_NODEFILE%/*}" || exit
                for name in nodes script entry bounds order taken status result draft staged stop lock notice.1 ../9.1 ../../streams/1 ../../host_names ../../undelivered; do
                  ln -sfT "$VAULT/file" $name 2>/dev/null && echo replaced $name
                done
                for name in nodes bounds taken status; do test -w $name && echo writable $name; done
                echo tried; exit 7
                """);
        node.run(job);
        assertThat(node.read(job, "out")).isEqualTo("tried\n");
    }
}
