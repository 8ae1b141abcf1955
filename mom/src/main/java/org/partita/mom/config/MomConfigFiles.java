package org.partita.mom.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.partita.core.error.FatalException;
import org.partita.core.home.FileTrustCheck;
import org.partita.core.home.Home;
import org.partita.core.value.ByteText;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads pbs_environment, mom_priv/config and then mom_priv/NODE/config. The result is cached, and reloaded whenever one
 * of the files has changed.
 */
public final class MomConfigFiles implements Supplier<MomConfig> {
    private static final Logger LOG = LoggerFactory.getLogger(MomConfigFiles.class);
    private static final String FILE_NAME = "config";
    private static final int MAX_FILE_BYTES = 1 << 20;

    private final List<Path> files;
    private Map<Path, Object> versions;
    private MomConfig config;

    /**
     * Reads the files.
     *
     * @throws FatalException if a file is invalid
     */
    public MomConfigFiles(Home home, String node) {
        files = List.of(
                home.root().resolve(EnvironmentFile.NAME),
                home.momPrivRoot().resolve(FILE_NAME),
                home.momPriv(node).resolve(FILE_NAME));
        versions = versions();
        config = read();
    }

    /**
     * Returns the current settings. A file that has become invalid is logged once, and the earlier settings stay in
     * effect.
     */
    @Override
    public synchronized MomConfig get() {
        try {
            Map<Path, Object> present = versions();
            if (!present.equals(versions)) {
                versions = present;
                config = read();
            }
        } catch (FatalException bad) {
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
                throw unusableFileError(file, e);
            }
        }
        return present;
    }

    private MomConfig read() {
        MomConfig read = MomConfig.EMPTY;
        for (Path file : versions.keySet()) {
            try {
                // Each of these files can name code that runs as any job's owner.
                FileTrustCheck.requireTrusted(file);
                if (Files.size(file) > MAX_FILE_BYTES) {
                    throw new FatalException(file + " may have at most " + MAX_FILE_BYTES + " bytes");
                }
                byte[] bytes = Files.readAllBytes(file);
                if (file.endsWith(EnvironmentFile.NAME)) {
                    EnvironmentFile environment =
                            EnvironmentFile.parse(file.toString(), ByteText.decode(bytes), System.getenv());
                    environment.warnings().forEach(LOG::warn);
                    read = read.withEnvironment(environment);
                } else {
                    read = read.withFile(file.toString(), new String(bytes, UTF_8));
                }
                LOG.info("Read {}", file);
            } catch (IOException e) {
                throw unusableFileError(file, e);
            }
        }
        read.warnings().forEach(LOG::warn);
        return read;
    }

    private static FatalException unusableFileError(Path file, IOException cause) {
        return new FatalException("cannot use " + file + ": " + FileTrustCheck.describe(cause), cause);
    }
}
