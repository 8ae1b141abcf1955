package org.partita.core.qsub;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobAttributes;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Pairs;
import org.partita.core.value.Flag;

/** -W, which sets any attribute of a job by its name. */
final class OtherAttributes {
    private static final String RESOURCE_PREFIX = "resource_list.";

    /** Those that need more than to be set, by their names in lower case. */
    private static final Map<String, BiConsumer<Draft, String>> EFFECTS = Map.ofEntries(
            Map.entry("block", (draft, value) -> {
                draft.block = Flag.parse(value).on();
                draft.set(JobAttributes.BLOCK, value);
            }),
            Map.entry("checkpoint", OtherAttributes::checkpoint),
            Map.entry("error_path", (draft, value) -> draft.setPath(JobAttributes.ERROR_PATH, value)),
            Map.entry("output_path", (draft, value) -> draft.setPath(JobAttributes.OUTPUT_PATH, value)),
            Map.entry("max_run_subjobs", ArrayOption::limit),
            Map.entry("queue", Draft::destination),
            Map.entry("pwd", (draft, value) -> draft.ignore("pwd", "-W pwd has no effect: jobs need no password")),
            Map.entry("release_nodes_on_stageout", OtherAttributes::releaseNodes),
            Map.entry("tolerate_node_failures", OtherAttributes::tolerateFailures),
            Map.entry("topjob_ineligible", OtherAttributes::topJobIneligible),
            givenOtherwise("argument_list", "give a command and its arguments after --"),
            givenOtherwise("executable", "give a command after --"),
            givenOtherwise("submit_arguments", "qsub records its own command line"),
            givenOtherwise("variable_list", "give variables with -v of qsub"));

    /** For Cray's power management, or no longer used by PBS itself. */
    private static final Set<String> WITHOUT_EFFECT = Set.of(
            "hashname",
            "no_stdio_sockets",
            "pcap_accelerator",
            "pcap_node",
            "pgov",
            "pset",
            "pstate",
            "sched_hint",
            "sw_index");

    private OtherAttributes() {}

    static void apply(Draft draft, String list) {
        // No attribute's name has a colon or an @, so such an item continues a value, as in stagein=a@h:a,b@h:b or
        // group_list=a,b@h.
        for (Pairs.Pair pair : Pairs.parse(list, (attribute, item) -> item.contains(":") || item.contains("@"))) {
            if (!draft.isReplaced(pair.name())) {
                set(draft, pair.name(), pair.value().orElse(""));
            }
        }
    }

    private static void set(Draft draft, String written, String value) {
        String name = written.toLowerCase(Locale.ROOT);
        BiConsumer<Draft, String> effect = EFFECTS.get(name);
        if (effect != null) {
            effect.accept(draft, value);
        } else if (WITHOUT_EFFECT.contains(name)) {
            draft.ignore(name, "-W " + name + " has no effect in Partita");
        } else if (name.startsWith(RESOURCE_PREFIX)) {
            draft.request(written.substring(RESOURCE_PREFIX.length()), value);
        } else {
            Attribute<?> attribute = JobAttributes.TABLE.find(name).orElseThrow(() -> unknown(written));
            if (attribute.setBy() == Role.SERVER) {
                throw ErrorCode.READ_ONLY_ATTRIBUTE.about(attribute.name());
            }
            draft.set(attribute, value);
        }
    }

    /** PBS too takes no checkpoint unless the site supplies a program for that. */
    static void checkpoint(Draft draft, String value) {
        if (value.matches(QsubOptions.CHECKPOINT_INTERVALS)) {
            draft.ignore(JobAttributes.CHECKPOINT.name(), "-c " + value + " has no effect: jobs are not checkpointed");
        } else {
            draft.set(JobAttributes.CHECKPOINT, value);
        }
    }

    private static void releaseNodes(Draft draft, String value) {
        draft.ignore(
                "release_nodes_on_stageout",
                Flag.parse(value).on()
                        ? "-W release_nodes_on_stageout has no effect: a job keeps its nodes until it has ended"
                        : "");
    }

    private static void tolerateFailures(Draft draft, String value) {
        only(
                draft,
                "tolerate_node_failures",
                value.equalsIgnoreCase("none"),
                "none: a job that loses a node is ended or requeued");
    }

    private static void topJobIneligible(Draft draft, String value) {
        only(draft, "topjob_ineligible", !Flag.parse(value).on(), "false: any job may become a top job");
    }

    /** Takes only the value that states what always holds. */
    private static void only(Draft draft, String name, boolean holds, String valueAndWhy) {
        if (!holds) {
            throw new Failure(2, "-W " + name + " can only be " + valueAndWhy);
        }
        draft.ignore(name, "");
    }

    private static Map.Entry<String, BiConsumer<Draft, String>> givenOtherwise(String name, String how) {
        return Map.entry(name, (draft, value) -> {
            throw ErrorCode.READ_ONLY_ATTRIBUTE.about(name).because(how);
        });
    }

    private static Refusal unknown(String name) {
        ErrorCode code = ErrorCode.UNKNOWN_ATTRIBUTE;
        return new Refusal(code, "Error (" + code.number() + ") submitting job", "-W has no attribute " + name);
    }
}
