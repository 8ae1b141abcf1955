package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.partita.core.home.Version;
import org.partita.server.os.SafeFiles;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.Manual;
import org.partita.tests.fixture.RealCluster;

/** Inspects the packages that 'mvn -Ppackages' has built. */
@EnabledIfSystemProperty(named = "packages", matches = "true")
class ReleasePackagesTest {
    private static final Path TARGET = CheckoutPaths.INSTALLATION.getParent();
    private static final String TARBALL = "'" + TARGET + "'/partita-" + Version.PARTITA + "-linux-*.tar.gz";
    private static final String DEB = "'" + TARGET + "'/partita_" + Version.PARTITA + "_*.deb";

    @Test
    void theTarballRunsAJobFromAPathWithASpace() {
        try (RealCluster cluster = new RealCluster()) {
            cluster.sh("mkdir 'a b' && tar -xzf " + TARBALL + " -C 'a b' --strip-components 1");
            assertThat(cluster.sh("find 'a b' -lname '/*' -o -xtype l"))
                    .as("links that lead outside")
                    .isEmpty();
            cluster.sh("'a b/bin/partita' up --port 0 && 'a b/bin/qmgr' <'a b/share/recipes/small-lab.qmgr'");
            cluster.sh("'a b/bin/qsub' -q quick -W block=true -S /bin/sh -o out -- /bin/echo hello");
            assertThat(cluster.read("out")).isEqualTo("hello\n");
        }
    }

    @Test
    void theManualsLinksResolveInBothPackages() {
        try (RealCluster host = new RealCluster()) {
            host.sh("tar -xzf " + TARBALL + " --strip-components 1 --wildcards '*/share/doc/*'");
            host.sh("dpkg-deb -x " + DEB + " root");
            assertThat(new Manual(host.work.resolve("share/doc")).brokenLinks()).isEmpty();
            assertThat(new Manual(host.work.resolve("root/usr/share/doc/partita")).brokenLinks())
                    .isEmpty();
        }
    }

    @Test
    void theDebDemandsTheOldestLibcOnWhichItsBinariesRun() {
        try (RealCluster host = new RealCluster()) {
            host.sh("dpkg-deb -x " + DEB + " root");
            String needed = host.sh("find root -type f -exec objdump -p {} + 2>/dev/null"
                    + " | sed 's/GLIBC_ABI_DT_RELR/GLIBC_2.36/' | grep -o 'GLIBC_[0-9].*' | sort -V | tail -n 1");
            assertThat(host.sh("dpkg-deb -f " + DEB + " Depends"))
                    .contains("libc6 (>= " + needed.replace("GLIBC_", "") + ")");
        }
    }

    @Test
    void theDebHasEachCommandWithItsPageAndEachUnitAndNoHome() {
        try (RealCluster host = new RealCluster()) {
            host.sh("dpkg-deb -x " + DEB + " root");
            assertThat(host.sh("ls root; find root -lname '/*' -o -xtype l")).isEqualTo("lib\nusr");
            assertThat(host.sh("dpkg-deb -c " + DEB).lines())
                    .allMatch(line -> line.matches("(l\\S+|.....-..-.) root/root .*"));
            assertThat(SafeFiles.list(CheckoutPaths.INSTALLATION.resolve("bin")))
                    .map(Path::getFileName)
                    .allSatisfy(command -> {
                        assertThat(host.work.resolve("root/usr/bin/" + command)).isExecutable();
                        assertThat(host.work.resolve("root/usr/share/man/man1/" + command + ".1.gz"))
                                .isRegularFile();
                        assertThat(host.work.resolve("root/usr/share/bash-completion/completions/" + command))
                                .isRegularFile();
                    });
            assertThat(host.sh("ls root/lib/systemd/system").lines())
                    .contains(
                            "partita.target",
                            "partita-server.service",
                            "partita-agent.service",
                            "partita-mom@.service");
            assertThat(host.sh("dpkg-deb -f " + DEB + " Depends"))
                    .contains("java17-runtime-headless")
                    .containsPattern("libc6 \\(>= \\d");
            assertThat(host.sh("root/usr/bin/partita --version")).isEqualTo(Version.VERSION_LINE);
        }
    }
}
