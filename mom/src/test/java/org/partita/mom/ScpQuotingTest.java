package org.partita.mom;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.partita.core.job.JobAttributes;
import org.partita.core.wire.FromMom;

/**
 * Remote paths are taken literally with both of scp's protocols. A script simulates the old one. With -Dsshd=PROGRAM,
 * the commands of -Dscp=COMMAND,... also copy through a real sshd. That runs as -Dsshd.user, which is required when the
 * tests run as root.
 */
class ScpQuotingTest {
    private static final String OLD_SCP = """
            #!/bin/sh
            [ "$1" != -v ] || { echo 'Executing: program false host far, user (unspecified), command scp -v -f x' >&2; exit 1; }
            case $1 in
              far:*) exec sh -c "cp -Rp ${1#far:} \\"\\$0\\"" "$2" ;;
              *) exec sh -c "cp -Rp \\"\\$0\\" ${2#far:}" "$1" ;;
            esac
            """;

    private static final String SSHD = """
            ssh-keygen -q -t ed25519 -N '' -f key
            exec "$0" -D -e -f /dev/null -h "$PWD/key" -o ListenAddress=127.0.0.1:$1 -o PidFile=none -o UsePAM=no \\
              -o StrictModes=no -o "AuthorizedKeysFile=\\"$PWD/key.pub\\"" -o 'Subsystem=sftp internal-sftp'
            """;

    private static final List<String> NAMES = List.of(
            "a b", "run(1)", "$(echo x)`echo y`$HOME", "a;b&c|d>e<f#!", "it's \"q\"", "back\\slash", "{a}~=%", "n[1]");

    @RegisterExtension
    static final RealMomFixture node = new RealMomFixture();

    private static final List<String> copiers = new ArrayList<>();
    private static Process sshd;

    @BeforeAll
    static void install() throws IOException {
        copiers.add('"'
                + Files.setAttribute(Files.writeString(node.workDirectory.resolve("scp"), OLD_SCP), "unix:mode", 0755)
                        .toString()
                + '"');
        if (System.getProperty("sshd") != null) {
            Path config = startSshd(System.getProperty("sshd.user", System.getProperty("user.name")));
            Stream.of(System.getProperty("scp", "/usr/bin/scp,/usr/bin/scp -O").split(","))
                    .forEach(scp -> copiers.add(scp + " -Brp -F \"" + config + '"'));
        }
    }

    private static Path startSshd(String user) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> command = new ArrayList<>(
                RealMomFixture.isRoot()
                        ? List.of("setpriv", "--reuid=" + user, "--regid=" + user, "--clear-groups")
                        : List.of());
        command.addAll(List.of("sh", "-c", SSHD, System.getProperty("sshd"), String.valueOf(port)));
        Path log = node.workDirectory.resolve("sshd.log");
        sshd = new ProcessBuilder(command)
                .directory(node.workDirectory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        RealMomFixture.awaitCondition(() -> Files.readString(log).contains("listening") || !sshd.isAlive());
        assertThat(log).content().contains("listening");
        return Files.writeString(
                node.workDirectory.resolve("ssh_config"), """
                HostName 127.0.0.1
                Port %d
                User %s
                IdentityFile "%s"
                KexAlgorithms curve25519-sha256
                StrictHostKeyChecking no
                UserKnownHostsFile /dev/null
                LogLevel ERROR
                """.formatted(port, user, node.workDirectory.resolve("key")));
    }

    @AfterAll
    static void stop() {
        if (sshd != null) {
            sshd.destroy();
        }
    }

    static List<String> copiers() {
        return copiers;
    }

    private static LaunchBuilder job(String copier) throws IOException {
        LaunchBuilder job = node.job();
        Files.writeString(
                node.conf.home().momPrivRoot().resolve("config"),
                "$rcpcmd %s\n$jobdir_root \"%s\"\n".formatted(copier, node.file(job, "")));
        return job.option(JobAttributes.SANDBOX, "PRIVATE");
    }

    @ParameterizedTest
    @MethodSource("copiers")
    void stagesAndDeliversWhateverAPathHolds(String copier) throws IOException {
        for (String name : NAMES) {
            LaunchBuilder job = job(copier).submittedOn("far").script("cat in | tee result");
            Path directory = Files.setAttribute(Files.createDirectory(node.file(job, name)), "unix:mode", 0777);
            Path source = Files.writeString(directory.resolve(name), "input\n");
            job.option(JobAttributes.STAGE_IN, "in@far:" + source)
                    .option(JobAttributes.STAGE_OUT, "result@far:" + source + ".result")
                    .outputSpec(source + ".*", "/dev/null", "n", "n");

            // The second run adds to the output, and so has to fetch it.
            List<FromMom.Ended> ends = List.of(node.run(job), node.run(job.attempt(2)));

            assertThat(ends).as(name).map(FromMom.Ended::detail).containsOnlyNulls();
            assertThat(directory.toFile().list()).containsExactlyInAnyOrder(name, name + ".result", name + ".*");
            assertThat(Path.of(source + ".result")).hasContent("input");
            assertThat(Path.of(source + ".*")).hasContent("input\ninput");
        }
    }

    @ParameterizedTest
    @MethodSource("copiers")
    void aSourceMayStillHoldWildcards(String copier) throws IOException {
        LaunchBuilder job = job(copier).script("ls");
        for (String name : List.of("a (1)", "a (2)", "b1", "b2", "c1", "c[1]", "d1", "d2")) {
            Files.writeString(node.file(job, name), "");
        }
        String from = ".@far:" + node.file(job, "") + "/";

        node.run(job.option(JobAttributes.STAGE_IN, from + String.join("," + from, "a (*)", "b[23]", "c[1]", "d[!2]")));

        assertThat(node.read(job, "out").lines()).containsExactlyInAnyOrder("a (1)", "a (2)", "b2", "c[1]", "d1");
    }
}
