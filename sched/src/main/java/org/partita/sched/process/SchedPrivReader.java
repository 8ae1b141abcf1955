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
import org.partita.core.error.InputLimit;
import org.partita.core.home.FileTrustCheck;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PolicyFile;
import org.partita.core.wire.FromSched;
import org.partita.sched.files.PolicyFileParser;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the files in a sched_priv directory. */
final class SchedPrivReader {
    private static final Logger LOG = LoggerFactory.getLogger(SchedPrivReader.class);

    private static final String USAGE_FILE_WARNING =
            "the file usage has no effect in Partita; set each entity's usage with pbsfs -s";

    private SchedPrivReader() {}

    static FromSched.PolicyUpload read(Path directory) {
        LOG.info("Reading the files in {}", directory);
        Map<PolicyFile, String> texts = new EnumMap<>(PolicyFile.class);
        for (PolicyFile file : PolicyFile.values()) {
            try {
                texts.put(file, readText(directory.resolve(file.fileName())));
            } catch (IOException e) {
                return PolicyFileParser.fault(file.fileName() + " cannot be read: " + FileTrustCheck.describe(e));
            }
        }
        FromSched.PolicyUpload upload = PolicyFileParser.parse(texts);
        for (FromSched.Setting setting : upload.settings()) {
            try {
                if (setting.attribute().equals(PolicyAttributes.SERVER_DYN_RES.name())) {
                    FileTrustCheck.requireTrusted(directory.resolve(PolicyFile.SCHED_CONFIG.fileName()));
                    break;
                }
            } catch (IOException e) {
                return PolicyFileParser.fault(
                        setting.place() + ": this file may not name a program: " + FileTrustCheck.describe(e));
            }
        }
        return Files.exists(directory.resolve("usage"))
                ? new FromSched.PolicyUpload(
                        upload.settings(),
                        Stream.concat(upload.warnings().stream(), Stream.of(USAGE_FILE_WARNING))
                                .toList(),
                        upload.fault())
                : upload;
    }

    private static String readText(Path file) throws IOException {
        if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            return "";
        }
        if (!Files.isRegularFile(file)) {
            throw new IOException("it is not a regular file");
        }
        int maxBytes = InputLimit.VALUE_LENGTH.max();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(maxBytes + 1);
            if (bytes.length > maxBytes) {
                throw new IOException("it may have at most " + maxBytes + " bytes");
            }
            return new String(bytes, UTF_8);
        }
    }
}
