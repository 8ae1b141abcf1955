package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;

/**
 * Tests an update of Java under a running cluster. It uses a copy of the tests' own JDK, or of the one that -Djdk
 * names.
 */
class ReplacedJdkTest {
    private static final String JDK = System.getProperty("jdk", System.getProperty("java.home"));

    /**
     * Imitates RHEL's update, which is the hardest case: the running JVMs lose their spawn helper, as on Debian, and
     * every other file too.
     */
    @Test
    void daemonsGoOnStartingProgramsWhenTheirJdkHasGone() {
        try (RealCluster cluster = new RealCluster()) {
            // A distribution's JDK has symbolic links to files that are kept elsewhere, and some of the links may be
            // broken.
            cluster.sh("mkdir old && ln -s old jdk; cp -RL '" + JDK + "'/bin '" + JDK + "'/conf '" + JDK + "'/lib '"
                    + JDK + "'/release old; jdk/bin/java -version");
            cluster.sh("cp -a '" + CheckoutPaths.INSTALLATION + "' unpacked && rm unpacked/libexec/java");
            cluster.sh("PATH=$PWD/jdk/bin:$PATH unpacked/bin/partita up --port 0 --ncpus 1");
            cluster.sh("mv old new && ln -sfn new jdk");

            cluster.write("hook", "#!/bin/sh\n: >'" + cluster.work + "/hooked'\n");
            cluster.qmgr("create hook note event=queuejob", "import hook note hook");
            for (String role : List.of("sched", "postgres")) {
                List<ProcessHandle> before = List.copyOf(cluster.daemons(role).values());
                cluster.kill(role);
                eventually(() ->
                        assertThat(cluster.daemons(role).values()).hasSize(1).doesNotContainAnyElementsOf(before));
            }
            assertThat(cluster.daemons("sched").get("default").info().command())
                    .contains(cluster.work.resolve("new/bin/java").toString());

            eventually(() -> cluster.qmgr("set server comment = writable"));
            String job = cluster.sh("qsub -W block=true -m e -S /bin/sh -o out -- /bin/echo hello");
            assertThat(cluster.read("out")).isEqualTo("hello\n");
            assertThat(cluster.work.resolve("hooked")).exists();
            eventually(() -> assertThat(cluster.read("mail")).contains(job));

            // When no server confirms that a mom has stopped, the mom starts a notifier JVM that outlives it.
            cluster.awaitStates("R", cluster.submitSleepJob(""));
            cluster.kill("server");
            cluster.daemons("mom").values().forEach(ProcessHandle::destroy);
            eventually(() -> assertThat(stopNotifiers(cluster))
                    .anyMatch(notifier -> cluster.attempt("ls -l /proc/" + notifier.pid() + "/fd")
                            .output()
                            .contains("mom_logs")));
            cluster.sh("partita up");
            eventually(() -> assertThat(stopNotifiers(cluster)).isEmpty());
            assertThat(cluster.sh("grep -rh StopNotifier: \"$PBS_HOME\"/mom_logs"))
                    .containsAnyOf("confirmed the stop", "no longer needed");
        }
    }

    private static List<ProcessHandle> stopNotifiers(RealCluster cluster) {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info()
                        .commandLine()
                        .filter(line -> line.startsWith(cluster.work + "/new/") && line.contains("StopNotifier"))
                        .isPresent())
                .toList();
    }
}
