package org.partita.sched.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.home.SchedPrivTemplates;
import org.partita.core.wire.FromSched;

class SchedPrivReaderTest {
    private Path directory;

    @BeforeEach
    void fill(@TempDir Path temporary) throws IOException {
        directory = temporary;
        SchedPrivTemplates.writeMissing(directory);
    }

    @Test
    void templatesLeaveAnAdminsFileAloneAndAMissingFileIsEmpty() throws IOException {
        Files.writeString(directory.resolve("holidays"), "359 Noël", StandardCharsets.ISO_8859_1);
        SchedPrivTemplates.writeMissing(directory);
        Files.delete(directory.resolve("sched_config"));
        assertThat(SchedPrivReader.read(directory).settings())
                .containsExactly(new FromSched.Setting("holidays", "359", "holidays"));
    }

    @Test
    void aFileThatCannotBeReadIsNotTakenForEmpty() throws IOException {
        Path tree = Files.writeString(directory.resolve("resource_group"), "#".repeat((1 << 20) + 1));
        assertThat(SchedPrivReader.read(directory).fault())
                .isEqualTo("resource_group cannot be read: it may have at most 1048576 bytes");
        Files.delete(tree);
        Files.createSymbolicLink(tree, directory.resolve("gone"));
        assertThat(SchedPrivReader.read(directory).fault())
                .isEqualTo("resource_group cannot be read: it is not a regular file");
    }

    @Test
    void aFileThatOthersCanWriteMayNotNameAProgram() throws IOException {
        Path config = Files.writeString(directory.resolve("sched_config"), "server_dyn_res: \"lic !/bin/echo 1\"");
        Files.setPosixFilePermissions(config, PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(SchedPrivReader.read(directory).fault()).isNull();
        Files.setPosixFilePermissions(config, PosixFilePermissions.fromString("rw-rw-r--"));
        assertThat(SchedPrivReader.read(directory).fault())
                .startsWith("sched_config line 1: ")
                .contains("others can write " + config);
    }
}
