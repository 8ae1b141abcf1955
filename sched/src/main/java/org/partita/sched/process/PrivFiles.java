package org.partita.sched.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.error.Limit;
import org.partita.core.home.Trust;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PolicyFile;
import org.partita.core.wire.FromSched;
import org.partita.sched.files.PolicyFiles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the files in a sched_priv directory. */
final class PrivFiles {
    private static final Logger LOG = LoggerFactory.getLogger(PrivFiles.class);

    private static final String USAGE_UNREAD =
            "the file usage has no effect in Partita; set each entity's usage with pbsfs -s";

    private PrivFiles() {}

    static FromSched.Upload read(Path directory) {
        LOG.info("Reading the files in {}", directory);
        Map<PolicyFile, String> texts = new EnumMap<>(PolicyFile.class);
        for (PolicyFile file : PolicyFile.values()) {
            try {
                texts.put(file, text(directory.resolve(file.fileName())));
            } catch (IOException e) {
                return PolicyFiles.fault(file.fileName() + " cannot be read: " + Trust.describe(e));
            }
        }
        FromSched.Upload upload = PolicyFiles.read(texts);
        for (FromSched.Setting setting : upload.settings()) {
            try {
                if (setting.attribute().equals(PolicyAttributes.SERVER_DYN_RES.name())) {
                    Trust.require(directory.resolve(PolicyFile.SCHED_CONFIG.fileName()));
                    break;
                }
            } catch (IOException e) {
                return PolicyFiles.fault(setting.place() + ": this file may not name a program: " + Trust.describe(e));
            }
        }
        return Files.exists(directory.resolve("usage"))
                ? new FromSched.Upload(
                        upload.settings(),
                        Stream.concat(upload.warnings().stream(), Stream.of(USAGE_UNREAD))
                                .toList(),
                        upload.fault())
                : upload;
    }

    private static String text(Path file) throws IOException {
        if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            return "";
        }
        if (!Files.isRegularFile(file)) {
            throw new IOException("it is not a regular file");
        }
        int most = Limit.VALUE_LENGTH.most();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(most + 1);
            if (bytes.length > most) {
                throw new IOException("it may have at most " + most + " bytes");
            }
            return new String(bytes, UTF_8);
        }
    }
}
