package org.partita.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.home.Home;

class SystemPbsConfLinkTest {
    private Path root;
    private SystemPbsConfLink conf;

    @BeforeEach
    void aMachineWithNoCluster(@TempDir Path directory) throws IOException {
        root = directory.toRealPath();
        conf = new SystemPbsConfLink(root.resolve("etc-pbs.conf"));
    }

    @Test
    void theFirstHomeIsTheMachinesAndStaysSo() throws IOException {
        Home first = home("first");
        assertThat(conf.claim(first)).isTrue();
        Files.createFile(first.confFile());
        assertThat(conf.claim(home("second"))).isFalse();
        assertThat(conf.home()).contains(first);
    }

    @Test
    void aHomeThatNeverCameUpGivesWay() {
        conf.claim(home("failed"));
        assertThat(conf.home()).isEmpty();
        assertThat(conf.claim(home("next"))).isTrue();
    }

    @Test
    void theFileOfAnotherPbsIsLeftAlone() throws IOException {
        Files.writeString(conf.link(), "PBS_HOME=/var/spool/pbs\n");
        assertThat(conf.claim(home("ours"))).isFalse();
        assertThat(conf.home()).isEmpty();
        assertThat(conf.link()).hasContent("PBS_HOME=/var/spool/pbs");
    }

    private Home home(String name) {
        Home home = new Home(root.resolve(name));
        HomeLock.initialise(home);
        return home;
    }
}
