package org.partita.sched.files;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.partita.core.policy.BadLine;
import org.partita.core.policy.DedicatedTime;
import org.partita.core.policy.PolicyFile;
import org.partita.core.policy.PrimeTime;
import org.partita.core.policy.ShareTree;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.wire.FromSched;

/** Reads a scheduler's files as one: a fault in any of them refuses all. */
public final class PolicyFiles {
    private static final int MOST_WARNINGS = 100;
    private static final int LONGEST_MESSAGE = 400;

    private PolicyFiles() {}

    /** A file that is not given counts as empty. */
    public static FromSched.Upload read(Map<PolicyFile, String> texts) {
        List<FromSched.Setting> settings = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (PolicyFile file : PolicyFile.values()) {
            String text = texts.getOrDefault(file, "");
            if (text.indexOf('\0') >= 0) {
                return fault(file.fileName() + " is not UTF-8 text");
            }
            try {
                settings.addAll(read(file, OddLines.mend(file, text.lines().toList(), warnings::add), warnings));
            } catch (BadLine bad) {
                return fault(file.fileName() + " " + bad.getMessage());
            }
        }
        return new FromSched.Upload(
                settings, warnings.stream().limit(MOST_WARNINGS).toList(), null);
    }

    /** The message may quote anything, and becomes one short line. */
    public static FromSched.Upload fault(String message) {
        return new FromSched.Upload(List.of(), List.of(), Text.excerpt(message, LONGEST_MESSAGE));
    }

    private static List<FromSched.Setting> read(PolicyFile file, List<String> lines, List<String> warnings) {
        return switch (file) {
            case SCHED_CONFIG -> {
                SchedConfig config = new SchedConfig(lines);
                warnings.addAll(config.warnings());
                yield config.settings();
            }
            case RESOURCE_GROUP -> whole(file, ShareTree.parse(lines).lines());
            case HOLIDAYS -> whole(file, PrimeTime.parse(lines).lines());
            case DEDICATED_TIME -> whole(file, DedicatedTime.parse(lines).lines());
        };
    }

    private static List<FromSched.Setting> whole(PolicyFile file, List<String> lines) {
        return lines.isEmpty()
                ? List.of()
                : List.of(new FromSched.Setting(file.fileName(), new TextList(lines).text(), file.fileName()));
    }
}
