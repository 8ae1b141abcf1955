package org.partita.core.home;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.partita.core.error.Fatal;

/**
 * The contents of pbs.conf, through which every program finds its cluster.
 *
 * @param server the server's name, which ends every job id
 * @param exec the installation: bin, lib and libexec
 */
public record PbsConf(Path file, String server, Home home, Path exec, URI url) {
    public static final String FILE_VARIABLE = "PBS_CONF_FILE";
    private static final String DEFAULT_FILE = "/etc/pbs.conf";

    /** Reads the file that PBS_CONF_FILE names, else /etc/pbs.conf. */
    public static PbsConf find(Map<String, String> environment) {
        return read(Path.of(environment.getOrDefault(FILE_VARIABLE, DEFAULT_FILE)));
    }

    public static PbsConf read(Path file) {
        Map<String, String> values = new HashMap<>();
        try {
            for (String line : Files.readAllLines(file)) {
                String[] pair = line.split("=", 2);
                if (pair.length == 2) {
                    values.put(pair[0].strip(), pair[1].strip());
                }
            }
        } catch (IOException e) {
            throw new Fatal(
                    "cannot read " + file + "; start a cluster with 'partita up', then run: eval \"$(partita env)\"",
                    e);
        }
        UnaryOperator<String> value = key -> Optional.ofNullable(values.get(key))
                .orElseThrow(() -> new Fatal(file + " does not set " + key + "; 'partita up' writes it anew"));
        return new PbsConf(
                file.toAbsolutePath(),
                value.apply("PBS_SERVER"),
                new Home(Path.of(value.apply("PBS_HOME"))),
                Path.of(value.apply("PBS_EXEC")),
                URI.create(value.apply("PARTITA_URL")));
    }

    public String text() {
        return "PBS_SERVER=" + server + "\nPBS_HOME=" + home.root() + "\nPBS_EXEC=" + exec + "\nPARTITA_URL=" + url
                + "\n";
    }

    public Path bin() {
        return exec.resolve("bin");
    }

    public Path libexec() {
        return exec.resolve("libexec");
    }
}
