package org.partita.sched.files;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.partita.core.policy.BadLineException;
import org.partita.core.policy.DedicatedTime;
import org.partita.core.policy.FairshareTreeSpec;
import org.partita.core.policy.PolicyFile;
import org.partita.core.policy.PrimeTime;
import org.partita.core.syntax.TextLines;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.wire.FromSched;

/** Parses a scheduler's policy files as a unit: an error in any of them rejects them all. */
public final class PolicyFileParser {
    private static final int MAX_WARNINGS = 100;
    private static final int MAX_MESSAGE_LENGTH = 400;

    private PolicyFileParser() {}

    /** A file that is not given counts as empty. */
    public static FromSched.PolicyUpload parse(Map<PolicyFile, String> texts) {
        List<FromSched.Setting> settings = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        for (PolicyFile file : PolicyFile.values()) {
            String text = TextLines.withoutByteOrderMarks(texts.getOrDefault(file, ""));
            if (text.indexOf('\0') >= 0) {
                return fault(file.fileName() + " is not UTF-8 text");
            }
            try {
                settings.addAll(
                        parse(file, IrregularLineFixer.fix(file, text.lines().toList(), warnings::add), warnings));
            } catch (BadLineException bad) {
                return fault(file.fileName() + " " + bad.getMessage());
            }
        }
        return new FromSched.PolicyUpload(
                settings, warnings.stream().limit(MAX_WARNINGS).toList(), null);
    }

    /**
     * Returns an upload that only reports an error. The message may quote arbitrary text, so it is reduced to one short
     * line.
     */
    public static FromSched.PolicyUpload fault(String message) {
        return new FromSched.PolicyUpload(List.of(), List.of(), Text.excerpt(message, MAX_MESSAGE_LENGTH));
    }

    private static List<FromSched.Setting> parse(PolicyFile file, List<String> lines, List<String> warnings) {
        return switch (file) {
            case SCHED_CONFIG -> {
                SchedConfigParser config = new SchedConfigParser(lines);
                warnings.addAll(config.warnings());
                yield config.settings();
            }
            case RESOURCE_GROUP ->
                asSingleSetting(file, FairshareTreeSpec.parse(lines).lines());
            case HOLIDAYS -> asSingleSetting(file, PrimeTime.parse(lines).lines());
            case DEDICATED_TIME ->
                asSingleSetting(file, DedicatedTime.parse(lines).lines());
        };
    }

    private static List<FromSched.Setting> asSingleSetting(PolicyFile file, List<String> lines) {
        return lines.isEmpty()
                ? List.of()
                : List.of(new FromSched.Setting(file.fileName(), new TextList(lines).text(), file.fileName()));
    }
}
