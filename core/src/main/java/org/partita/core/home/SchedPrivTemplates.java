package org.partita.core.home;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.partita.core.policy.PolicyFile;

/** Writes the default policy files into a scheduler's sched_priv. */
public final class SchedPrivTemplates {
    private SchedPrivTemplates() {}

    /** Writes the files that are missing, and leaves existing ones alone. */
    public static void writeMissing(Path directory) throws IOException {
        for (PolicyFile file : PolicyFile.values()) {
            try {
                Files.writeString(directory.resolve(file.fileName()), file.template(), StandardOpenOption.CREATE_NEW);
            } catch (FileAlreadyExistsException present) {
                // An existing file belongs to the admin.
            }
        }
    }
}
