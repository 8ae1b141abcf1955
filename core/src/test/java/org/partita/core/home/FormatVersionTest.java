package org.partita.core.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.error.FatalException;

class FormatVersionTest {
    @Test
    void aHomeFromALaterVersionIsRefusedAndKeepsItsNumber(@TempDir Path root) throws IOException {
        Home home = new Home(root);
        Files.writeString(
                home.confFile(),
                new PbsConf(home.confFile(), "srv", home, root, URI.create("http://127.0.0.1:1")).text());
        FormatVersion.HOME.writeTo(root);
        assertThat(PbsConf.read(home.confFile()).server()).isEqualTo("srv");

        Files.writeString(root.resolve("format"), " 99\r\n");

        assertThatThrownBy(() -> PbsConf.read(home.confFile()))
                .isInstanceOf(FatalException.class)
                .hasMessageContainingAll("has home format 99", "run the newer Partita");
        assertThatThrownBy(() -> FormatVersion.HOME.writeTo(root)).isInstanceOf(FatalException.class);
        assertThat(root.resolve("format")).content().contains("99");
    }

    @Test
    void whatIsNoNumberIsRefused() {
        assertThatThrownBy(() -> FormatVersion.LINK.requireSupported("", "the server"))
                .hasMessage("the server does not give its link protocol as a number");
    }
}
