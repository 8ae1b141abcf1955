package org.partita.mom.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.home.Home;

class MomConfigTest {
    private static MomConfig config(String text) {
        return MomConfig.EMPTY.withFile("config", text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$tmpdir /a\n$tmpdir /scratch\n$usecp *:/home /nfs",
                "\uFEFF$tmpdir /scratch\r\n\r\n$usecp *:/home/ /nfs/\r\n",
                "# site\n  $TMPDIR\t\"/scratch\"  # fast\n$UseCp\u00a0*:/home   /nfs \n"
            })
    void readsAFileHoweverItWasSaved(String text) {
        assertThat(config(text).last(MomConfig.TMPDIR)).contains(Path.of("/scratch"));
        assertThat(config(text).all(MomConfig.USECP)).containsExactly(new UsecpMapping("*", "/home/", "/nfs/"));
        assertThat(config(text).warnings()).isEmpty();
    }

    @Test
    void reportsWhatHasNoEffect() {
        assertThat(config("$clienthost head\n\n$usepc *:/a /a").warnings())
                .containsExactly(
                        "config, line 1: $clienthost has no effect",
                        "config, line 3: $usepc has no effect; did you mean $usecp?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$usecp /a /a",
                "$usecp h:/a",
                "$tmpdir tmp",
                "$rcpcmd",
                "$rcpcmd scp",
                "$rlimit stack",
                "$rlimit stack 8192",
                "$rlimit stack 1x",
                "$rlimit stak unlimited",
                "$rlimit nofile 1kb",
                "$rlimit core unlimited 1gb",
                "$copy_timeout 0",
                "$copy_timeout 1 h"
            })
    void namesABadLine(String line) {
        assertThatThrownBy(() -> config("\n" + line))
                .hasMessageStartingWith("config, line 2: " + line.split(" ", 2)[0] + " takes ");
    }

    @ParameterizedTest
    @CsvSource({
        "*, login, /home/a/x, /nfs/a/x",
        "*, login, /home, /nfs/",
        "*, login, /homely/x,",
        "*, login, x,",
        "Login, login.site.org, /home/x, /nfs/x",
        "login.site.org, LOGIN, /home/x, /nfs/x",
        "login, other, /home/x,",
        "*.site.org, login, /home/x, /nfs/x",
        "*.site.org, a.site.org, /home/x, /nfs/x",
        "*.site.org, a.else.org, /home/x,"
    })
    void usecpTranslatesPaths(String hosts, String host, String path, String here) {
        UsecpMapping usecpMapping =
                config("$usecp " + hosts + ":/home /nfs").all(MomConfig.USECP).get(0);
        assertThat(usecpMapping.translate(host, path)).isEqualTo(Optional.ofNullable(here));
    }

    @Test
    void readsPbsEnvironmentAndSkipsWhatIsNoSetting() {
        String text = "\uFEFF# site\r\nA=b=c #d\r\n\r\n export Q = \"x y \" \nEMPTY=\nTZ\nUNSET\nmodule load x\n=1\n";
        EnvironmentFile file = EnvironmentFile.parse("env", text, Map.of("TZ", "UTC", "SECRET", "s"));
        assertThat(file.variables()).isEqualTo(Map.of("A", "b=c #d", "Q", "x y ", "EMPTY", "", "TZ", "UTC"));
        assertThat(file.warnings())
                .containsExactly(
                        "env, line 8 is skipped: expected NAME=value or NAME",
                        "env, line 9 is skipped: expected NAME=value or NAME");
    }

    @Test
    void followsTheFilesAndOutlastsABadEdit(@TempDir Path root) throws IOException {
        Home home = new Home(root);
        Path own = Files.createDirectories(home.momPriv("n1")).resolve("config");
        Files.writeString(home.momPrivRoot().resolve("config"), "$tmpdir /all");
        MomConfigFiles files = new MomConfigFiles(home, "n1");
        assertThat(files.get().last(MomConfig.TMPDIR)).contains(Path.of("/all"));
        Files.writeString(own, "$tmpdir /own");
        assertThat(files.get().last(MomConfig.TMPDIR)).contains(Path.of("/own"));
        Files.writeString(own, "$tmpdir relative");
        assertThat(files.get().last(MomConfig.TMPDIR)).contains(Path.of("/own"));

        Files.setAttribute(Files.writeString(own, ""), "unix:mode", 0666);
        assertThatThrownBy(() -> new MomConfigFiles(home, "n1")).hasMessageContaining("others can write");
    }
}
