package org.partita.commands.qsub;

import java.util.List;
import java.util.Locale;
import java.util.Map;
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
            "group_list",
            (draft, value) -> draft.set(JobAttributes.GROUP_LIST, value),
            "umask",
            (draft, value) -> draft.set(JobAttributes.UMASK, value));
    private static final List<String> UNSUPPORTED = List.of(
            "create_resv_from_job",
            "depend",
            "max_run_subjobs",
            "pwd",
            "release_nodes_on_stageout",
            "run_count",
            "sandbox",
            "stagein",
            "stageout",
            "tolerate_node_failures");

    private OtherAttributes() {}

    static void apply(Draft draft, String list) {
        for (Pairs.Pair pair : Pairs.parse(list)) {
            String name = pair.name().toLowerCase(Locale.ROOT);
            BiConsumer<Draft, String> effect = EFFECTS.get(name);
            if (effect == null) {
                throw UNSUPPORTED.contains(name) ? Failure.unsupported("-W " + name) : unknown(pair.name());
            }
            effect.accept(draft, pair.value().orElse(""));
        }
    }

    private static Refusal unknown(String name) {
        ErrorCode code = ErrorCode.UNKNOWN_ATTRIBUTE;
        return new Refusal(code, "Error (" + code.number() + ") submitting job", "-W has no attribute " + name);
    }
}
