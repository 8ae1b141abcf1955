package org.partita.core.qsub;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.partita.core.attribute.Attribute;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobAttributes;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Pairs;
import org.partita.core.value.Flag;

/** The attributes that -W sets. */
final class OtherAttributes {
    private static final Map<String, BiConsumer<Draft, String>> EFFECTS = Map.ofEntries(
            Map.entry("block", (draft, value) -> {
                draft.block = Flag.parse(value).on();
                sets(JobAttributes.BLOCK).getValue().accept(draft, value);
            }),
            Map.entry("max_run_subjobs", ArrayOption::limit),
            sets(JobAttributes.DEPEND),
            sets(JobAttributes.PARENT),
            sets(JobAttributes.ADOPT),
            sets(JobAttributes.GROUP_LIST),
            sets(JobAttributes.UMASK),
            sets(JobAttributes.SANDBOX),
            sets(JobAttributes.STAGE_IN),
            sets(JobAttributes.STAGE_OUT),
            sets(JobAttributes.RESERVES),
            sets(JobAttributes.RUN_COUNT),
            only("pwd", value -> false, "is for Windows, and jobs here need no password"),
            only(
                    "release_nodes_on_stageout",
                    value -> !Flag.parse(value).on(),
                    "can only be false: a job keeps its nodes until it has ended"),
            only(
                    "tolerate_node_failures",
                    "none"::equals,
                    "can only be none: a job that loses a node is ended or requeued"));

    private OtherAttributes() {}

    static void apply(Draft draft, String list) {
        for (Pairs.Pair pair : rejoined(Pairs.parse(list))) {
            String name = pair.name().toLowerCase(Locale.ROOT);
            BiConsumer<Draft, String> effect = EFFECTS.get(name);
            if (effect == null) {
                throw unknown(pair.name());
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

    private static Map.Entry<String, BiConsumer<Draft, String>> sets(Attribute<?> attribute) {
        return Map.entry(attribute.name(), (draft, value) -> draft.set(attribute, value));
    }

    /** Takes only values that state what always holds. */
    private static Map.Entry<String, BiConsumer<Draft, String>> only(String name, Predicate<String> holds, String why) {
        return Map.entry(name, (draft, value) -> {
            if (!holds.test(value)) {
                throw new Failure(2, "-W " + name + " " + why);
            }
        });
    }

    private static Refusal unknown(String name) {
        ErrorCode code = ErrorCode.UNKNOWN_ATTRIBUTE;
        return new Refusal(code, "Error (" + code.number() + ") submitting job", "-W has no attribute " + name);
    }
}
