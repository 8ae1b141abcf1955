package org.partita.core.home;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.FatalException;

class PbsConfTest {
    private Path file;
    private PbsConf conf;

    @BeforeEach
    void locate(@TempDir Path directory) {
        file = directory.resolve("pbs.conf");
        conf = new PbsConf(
                file,
                "srv",
                new Home(Path.of("/my home/a=b")),
                Path.of("/opt/it's"),
                URI.create("http://127.0.0.1:1234"));
    }

    @Test
    void failoverAddressesAreReadAsPeopleListThem(@TempDir Path home) throws IOException {
        List<URI> others = List.of(URI.create("https://b:1"), URI.create("https://c:2"));
        PbsConf conf =
                new PbsConf(home.resolve("pbs.conf"), "srv", new Home(home), home, URI.create("https://a:1"), others);
        for (String text : List.of(
                conf.text(),
                conf.text()
                        .replace("=https://b:1,https://c:2", " = 'https://b:1, https://c:2,' # spares")
                        .replace("\n", "\r\n"))) {
            assertThat(PbsConf.read(Files.writeString(conf.file(), text))).isEqualTo(conf);
        }
        Files.writeString(conf.file(), conf.text().replace("https://c", "http://c"));
        assertThatThrownBy(() -> PbsConf.read(conf.file()))
                .hasMessageContainingAll("PARTITA_FAILOVER", "the form https://HOST:PORT");
    }

    @Test
    void itReadsWhatItWrites() throws IOException {
        Files.writeString(file, conf.text());

        assertThat(PbsConf.find(Map.of(PbsConf.FILE_VARIABLE, file.toString()))).isEqualTo(conf);
    }

    @Test
    void aFileEditedByHandMeansTheSame() throws IOException {
        Files.writeString(
                file,
                String.join(
                        "\r\n",
                        "\uFEFFPBS_SERVER = srv  # the name",
                        "",
                        "export PBS_HOME='/my home/a=b' ",
                        "#PBS_HOME=/old",
                        "  PBS_EXEC=\"/opt/it's\"",
                        "PBS_START_MOM=1",
                        "PARTITA_URL=http://127.0.0.1:1234"));

        assertThat(PbsConf.read(file)).isEqualTo(conf);
    }

    @ParameterizedTest
    @CsvSource({
        "PBS_SERVER=srv, '', does not set PBS_SERVER",
        "PBS_SERVER=srv, PBS_SERVER=, does not set PBS_SERVER",
        ":1234, '', http://HOST:PORT",
        "http://, '', http://HOST:PORT",
        "127.0.0.1, my host, http://HOST:PORT"
    })
    void aFaultIsNamedWithItsFile(String good, String bad, String cause) throws IOException {
        Files.writeString(file, conf.text().replace(good, bad));

        assertThatThrownBy(() -> PbsConf.read(file))
                .isInstanceOf(FatalException.class)
                .hasMessageContainingAll(file.toString(), cause);
    }

    @Test
    void aFileThatIsMissingOrNotTextIsNamed() throws IOException {
        assertThatThrownBy(() -> PbsConf.read(file))
                .isInstanceOf(FatalException.class)
                .hasMessageContainingAll(file.toString(), "partita up");

        Files.writeString(file, conf.text(), StandardCharsets.UTF_16);
        assertThatThrownBy(() -> PbsConf.read(file))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("not UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/lab #2", "/blank ", "/it's #2", "/it's \"a\" #2"})
    void readsBackAnyHomeThatItWrote(String path) {
        Home home = new Home(Path.of(path));
        PbsConf conf = new PbsConf(home.confFile(), "head", home, home.root(), URI.create("http://127.0.0.1:1"));

        assertThat(PbsConf.parse(conf.file(), conf.text())).isEqualTo(conf);
    }
}
