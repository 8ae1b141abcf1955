package org.partita.mom.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.partita.core.error.Fatal;
import org.partita.core.home.Home;
import org.partita.core.home.Trust;
import org.partita.core.value.ByteText;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads pbs_environment, mom_priv/config and then mom_priv/NODE/config, and again whenever one of them has changed. */
public final class ConfigFiles implements Supplier<MomConfig> {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigFiles.class);
    private static final String NAME = "config";
    private static final int MOST_BYTES = 1 << 20;

    private final List<Path> files;
    private Map<Path, Object> versions;
    private MomConfig config;

    /** Throws Fatal if a file is bad. */
    public ConfigFiles(Home home, String node) {
        files = List.of(
                home.root().resolve(EnvironmentFile.NAME),
                home.moms().resolve(NAME),
                home.momPriv(node).resolve(NAME));
        versions = versions();
        config = read();
    }

    /** A file that has become bad is logged once, and changes nothing. */
    @Override
    public synchronized MomConfig get() {
        try {
            Map<Path, Object> present = versions();
            if (!present.equals(versions)) {
                versions = present;
                config = read();
            }
        } catch (Fatal bad) {
            LOG.error("{}; the earlier settings stand", bad.getMessage());
        }
        return config;
    }

    private Map<Path, Object> versions() {
        Map<Path, Object> present = new LinkedHashMap<>();
        for (Path file : files) {
            try {
                if (Files.isRegularFile(file)) {
                    present.put(file, Files.readAttributes(file, "unix:ctime,size"));
                }
            } catch (IOException e) {
                throw unusable(file, e);
            }
        }
        return present;
    }

    private MomConfig read() {
        MomConfig read = MomConfig.EMPTY;
        for (Path file : versions.keySet()) {
            try {
                // Each can name code that runs as each job's owner.
                Trust.require(file);
                if (Files.size(file) > MOST_BYTES) {
                    throw new Fatal(file + " may have at most " + MOST_BYTES + " bytes");
                }
                byte[] bytes = Files.readAllBytes(file);
                if (file.endsWith(EnvironmentFile.NAME)) {
                    EnvironmentFile environment =
                            EnvironmentFile.parse(file.toString(), ByteText.decode(bytes), System.getenv());
                    environment.warnings().forEach(LOG::warn);
                    read = read.with(environment);
                } else {
                    read = read.plus(file.toString(), new String(bytes, UTF_8));
                }
                LOG.info("Read {}", file);
            } catch (IOException e) {
                throw unusable(file, e);
            }
        }
        read.warnings().forEach(LOG::warn);
        return read;
    }

    private static Fatal unusable(Path file, IOException cause) {
        return new Fatal("cannot use " + file + ": " + Trust.describe(cause), cause);
    }
}
