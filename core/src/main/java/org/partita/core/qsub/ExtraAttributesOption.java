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
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.NameValueListParser;
import org.partita.core.value.BooleanValue;

/** Handles qsub -W, which sets any attribute of a job by name. */
final class ExtraAttributesOption {
    private static final String RESOURCE_PREFIX = "resource_list.";

    /** The attributes that need special handling, by lower-case name. */
    private static final Map<String, BiConsumer<SubmissionDraft, String>> SPECIAL_HANDLERS = Map.ofEntries(
            Map.entry("block", (draft, value) -> {
                draft.block = BooleanValue.parse(value).on();
                draft.set(JobAttributes.BLOCK, value);
            }),
            Map.entry("checkpoint", ExtraAttributesOption::checkpoint),
            Map.entry("error_path", (draft, value) -> draft.setPath(JobAttributes.ERROR_PATH, value)),
            Map.entry("output_path", (draft, value) -> draft.setPath(JobAttributes.OUTPUT_PATH, value)),
            Map.entry("max_run_subjobs", ArrayOption::setMaxRunSubjobs),
            Map.entry("queue", SubmissionDraft::setDestination),
            Map.entry("pwd", (draft, value) -> draft.ignore("pwd", "-W pwd has no effect: jobs need no password")),
            Map.entry("release_nodes_on_stageout", ExtraAttributesOption::releaseNodes),
            Map.entry("tolerate_node_failures", ExtraAttributesOption::tolerateFailures),
            Map.entry("topjob_ineligible", ExtraAttributesOption::topJobIneligible),
            refusedWithHint("argument_list", "give a command and its arguments after --"),
            refusedWithHint("executable", "give a command after --"),
            refusedWithHint("submit_arguments", "qsub records its own command line"),
            refusedWithHint("variable_list", "give variables with -v of qsub"));

    /** These attributes are for Cray's power management, or are no longer used by PBS itself. */
    private static final Set<String> IGNORED_ATTRIBUTES = Set.of(
            "hashname",
            "no_stdio_sockets",
            "pcap_accelerator",
            "pcap_node",
            "pgov",
            "pset",
            "pstate",
            "sched_hint",
            "sw_index");

    private ExtraAttributesOption() {}

    static void apply(SubmissionDraft draft, String list) {
        // No attribute's name has a colon or an @, so such an item continues a value, as in stagein=a@h:a,b@h:b or
        // group_list=a,b@h.
        for (NameValueListParser.Pair pair :
                NameValueListParser.parse(list, (attribute, item) -> item.contains(":") || item.contains("@"))) {
            if (!draft.isOverridden(pair.name())) {
                set(draft, pair.name(), pair.value().orElse(""));
            }
        }
    }

    private static void set(SubmissionDraft draft, String written, String value) {
        String name = written.toLowerCase(Locale.ROOT);
        BiConsumer<SubmissionDraft, String> handler = SPECIAL_HANDLERS.get(name);
        if (handler != null) {
            handler.accept(draft, value);
        } else if (IGNORED_ATTRIBUTES.contains(name)) {
            draft.ignore(name, "-W " + name + " has no effect in Partita");
        } else if (name.startsWith(RESOURCE_PREFIX)) {
            draft.requestResources(written.substring(RESOURCE_PREFIX.length()), value);
        } else {
            Attribute<?> attribute = JobAttributes.TABLE.find(name).orElseThrow(() -> unknownAttribute(written));
            if (attribute.setBy() == Role.SERVER) {
                throw ErrorCode.READ_ONLY_ATTRIBUTE.about(attribute.name());
            }
            draft.set(attribute, value);
        }
    }

    /**
     * Ignores a checkpoint interval, with a warning. PBS also takes no checkpoint unless the site supplies a program
     * for it.
     */
    static void checkpoint(SubmissionDraft draft, String value) {
        if (value.matches(QsubOptions.CHECKPOINT_INTERVALS)) {
            draft.ignore(JobAttributes.CHECKPOINT.name(), "-c " + value + " has no effect: jobs are not checkpointed");
        } else {
            draft.set(JobAttributes.CHECKPOINT, value);
        }
    }

    private static void releaseNodes(SubmissionDraft draft, String value) {
        draft.ignore(
                "release_nodes_on_stageout",
                BooleanValue.parse(value).on()
                        ? "-W release_nodes_on_stageout has no effect: a job keeps its nodes until it has ended"
                        : "");
    }

    private static void tolerateFailures(SubmissionDraft draft, String value) {
        requireOnlySupportedValue(
                draft,
                "tolerate_node_failures",
                value.equalsIgnoreCase("none"),
                "none: a job that loses a node is ended or requeued");
    }

    private static void topJobIneligible(SubmissionDraft draft, String value) {
        requireOnlySupportedValue(
                draft, "topjob_ineligible", !BooleanValue.parse(value).on(), "false: any job may become a top job");
    }

    /** Accepts only the value that describes what Partita always does, and then ignores it. */
    private static void requireOnlySupportedValue(
            SubmissionDraft draft, String name, boolean isSupported, String valueAndWhy) {
        if (!isSupported) {
            throw new CommandFailure(2, "-W " + name + " can only be " + valueAndWhy);
        }
        draft.ignore(name, "");
    }

    private static Map.Entry<String, BiConsumer<SubmissionDraft, String>> refusedWithHint(String name, String how) {
        return Map.entry(name, (draft, value) -> {
            throw ErrorCode.READ_ONLY_ATTRIBUTE.about(name).because(how);
        });
    }

    private static Refusal unknownAttribute(String name) {
        ErrorCode code = ErrorCode.UNKNOWN_ATTRIBUTE;
        return new Refusal(code, "Error (" + code.number() + ") submitting job", "-W has no attribute " + name);
    }
}
