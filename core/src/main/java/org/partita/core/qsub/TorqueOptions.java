package org.partita.core.qsub;

import java.util.Map;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Location;
import org.partita.core.job.StartVariables;

/** The options of Torque's qsub that OpenPBS lacks, and that tools' templates use. */
final class TorqueOptions {
    static final String WORKDIR = "PBS_O_WORKDIR";

    private TorqueOptions() {}

    /** -t, for which a number alone is one index. */
    static void array(Draft draft, String text) {
        ArrayOption.apply(draft, text.strip().replaceFirst("^(\\d++)(?=%|$)", "$1-$1"));
        draft.numbersOutput = true;
    }

    /** -d. */
    static void startDirectory(Draft draft, String path) {
        draft.setVariable(StartVariables.DIRECTORY, draft.absolute(path));
    }

    /** -w. */
    static void workDirectory(Draft draft, String path) {
        draft.workDirectory = draft.absolute(path);
    }

    /** -F. */
    static void arguments(Draft draft, String text) {
        Words.arguments(text);
        draft.setVariable(StartVariables.ARGUMENTS, text);
    }

    /** Gives each subjob files of its own, named as Torque names them, unless the path says otherwise. */
    static void numberOutput(Map<String, String> attributes) {
        attributes.computeIfPresent(JobAttributes.OUTPUT_PATH.name(), (name, path) -> numbered(path));
        attributes.computeIfPresent(JobAttributes.ERROR_PATH.name(), (name, path) -> numbered(path));
    }

    private static String numbered(String path) {
        return path.endsWith("/")
                        || path.contains(JobArray.INDEX_MARK)
                        || Location.parse(path).path().matches("/dev/[^/]*")
                ? path
                : path + "-" + JobArray.INDEX_MARK;
    }
}
