package org.partita.core.qsub;

import java.util.Map;
import org.partita.core.job.FileLocation;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.StartVariables;

/** The options of Torque's qsub that OpenPBS lacks, and that tools' templates use. */
final class TorqueOptions {
    private TorqueOptions() {}

    /** Handles -t, for which a single number is one index. */
    static void array(SubmissionDraft draft, String text) {
        ArrayOption.apply(draft, text.strip().replaceFirst("^(\\d++)(?=%|$)", "$1-$1"));
        draft.isTorqueArray = true;
    }

    /** Handles -d. */
    static void startDirectory(SubmissionDraft draft, String path) {
        draft.setVariable(StartVariables.DIRECTORY, draft.absolutePath(path));
    }

    /** Handles -w. */
    static void workDirectory(SubmissionDraft draft, String path) {
        draft.workDirectory = draft.absolutePath(path);
    }

    /** Handles -F. */
    static void arguments(SubmissionDraft draft, String text) {
        ShellWords.splitArguments(text);
        draft.setVariable(StartVariables.ARGUMENTS, text);
    }

    /**
     * Gives each subjob its own output files, named as Torque names them. Directories, devices and paths that already
     * contain the index are left alone.
     */
    static void addIndexToOutputPaths(Map<String, String> attributes) {
        attributes.computeIfPresent(JobAttributes.OUTPUT_PATH.name(), (name, path) -> withIndexSuffix(path));
        attributes.computeIfPresent(JobAttributes.ERROR_PATH.name(), (name, path) -> withIndexSuffix(path));
    }

    private static String withIndexSuffix(String path) {
        return path.endsWith("/")
                        || path.contains(JobArray.INDEX_PLACEHOLDER)
                        || FileLocation.parse(path).path().matches("/dev/[^/]*")
                ? path
                : path + "-" + JobArray.INDEX_PLACEHOLDER;
    }
}
