package org.partita.core.home;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.partita.core.policy.PolicyFile;

/** Fills a scheduler's sched_priv. */
public final class PrivTemplates {
    private PrivTemplates() {}

    /** Writes the files that are missing, and touches no other. */
    public static void write(Path directory) throws IOException {
        for (PolicyFile file : PolicyFile.values()) {
            try {
                Files.writeString(directory.resolve(file.fileName()), file.template(), StandardOpenOption.CREATE_NEW);
            } catch (FileAlreadyExistsException present) {
                // It is the admin's.
            }
        }
    }
}
