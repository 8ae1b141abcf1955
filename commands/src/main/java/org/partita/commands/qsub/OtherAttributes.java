package org.partita.commands.qsub;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.partita.commands.command.Failure;
import org.partita.commands.syntax.Pairs;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobAttributes;
import org.partita.core.value.Flag;

/** The attributes that -W sets. */
final class OtherAttributes {
    private static final Map<String, BiConsumer<Draft, String>> EFFECTS = Map.of(
            "block",
            (draft, value) -> draft.block = Flag.parse(value).on(),
            "depend",
            (draft, value) -> draft.set(JobAttributes.DEPEND, value),
            "max_run_subjobs",
            ArrayOption::limit,
            "group_list",
            (draft, value) -> draft.set(JobAttributes.GROUP_LIST, value),
            "umask",
            (draft, value) -> draft.set(JobAttributes.UMASK, value),
            "sandbox",
            (draft, value) -> draft.set(JobAttributes.SANDBOX, value),
            "stagein",
            (draft, value) -> draft.set(JobAttributes.STAGE_IN, value),
            "stageout",
            (draft, value) -> draft.set(JobAttributes.STAGE_OUT, value));
    private static final List<String> UNSUPPORTED =
            List.of("create_resv_from_job", "pwd", "release_nodes_on_stageout", "run_count", "tolerate_node_failures");

    private OtherAttributes() {}

    static void apply(Draft draft, String list) {
        for (Pairs.Pair pair : rejoined(Pairs.parse(list))) {
            String name = pair.name().toLowerCase(Locale.ROOT);
            BiConsumer<Draft, String> effect = EFFECTS.get(name);
            if (effect == null) {
                throw UNSUPPORTED.contains(name) ? Failure.unsupported("-W " + name) : unknown(pair.name());
            }
            effect.accept(draft, pair.value().orElse(""));
        }
    }

    /** The shell has removed the quotes of stagein="a@h:a,b@h:b". No attribute's name has a colon, so such an item continues a value. */
    private static List<Pairs.Pair> rejoined(List<Pairs.Pair> pairs) {
        List<Pairs.Pair> whole = new ArrayList<>();
        for (int i = 0; i < pairs.size(); ) {
            Pairs.Pair first = pairs.get(i++);
            StringBuilder value = new StringBuilder(first.value().orElse(""));
            for (; i < pairs.size() && pairs.get(i).name().contains(":"); i++) {
                value.append(',')
                        .append(pairs.get(i).name())
                        .append(pairs.get(i).value().map(rest -> "=" + rest).orElse(""));
            }
            whole.add(new Pairs.Pair(first.name(), Optional.of(value.toString())));
        }
        return whole;
    }

    private static Refusal unknown(String name) {
        ErrorCode code = ErrorCode.UNKNOWN_ATTRIBUTE;
        return new Refusal(code, "Error (" + code.number() + ") submitting job", "-W has no attribute " + name);
    }
}
