package org.partita.server.config.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AttributeEditor;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Refusal;
import org.partita.core.mention.ResourceReference;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PolicyFile;
import org.partita.core.policy.SchedPrivImport;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.state.Actor;
import org.partita.core.value.Text;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.FromSched.Setting;
import org.partita.core.wire.ToSched.PolicyImported;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.ServerIdentity;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Imports a scheduler's sched_priv files atomically. Only the settings that changed since the last import are applied,
 * so that those made with qmgr are kept.
 */
public record ImportSchedPriv(String name, FromSched.PolicyUpload upload) implements StateCommand<PolicyImported> {
    private static final int MAX_ERROR_LENGTH = 400;
    private static final int MAX_SKIPPED_LINES_REPORTED = 100;
    private static final List<Attribute<?>> KEYS_NAMING_RESOURCES = List.of(
            PolicyAttributes.JOB_SORT_KEY,
            PolicyAttributes.NODE_SORT_KEY,
            PolicyAttributes.FAIRSHARE_USAGE,
            PolicyAttributes.SERVER_DYN_RES);

    @Override
    public PolicyImported decide(Transaction transaction) {
        Sched before = (Sched) ConfigLookup.require(transaction.state(), ObjectKind.SCHED, name);
        if (upload.fault() != null) {
            return refuse(transaction, before, upload.fault());
        }
        for (Setting line : upload.settings()) {
            // Only policy attributes are accepted; otherwise a scheduler could give itself other partitions.
            if (PolicyAttributes.TABLE.find(line.attribute()).isEmpty()) {
                return refuse(
                        transaction, before, line.place() + ": " + line.attribute() + " is no part of the policy");
            }
        }
        List<String> skipped = new ArrayList<>();
        List<Setting> lines = usableLines(transaction, before, skipped::add);
        Map<String, String> values = valuesOf(lines);
        List<AttributeEdit> edits = edits(before.lastImport().baseline(upload.origin(), values), values);
        List<String> changed = edits.stream().map(AttributeEdit::attribute).toList();
        ServerIdentity identity = transaction.serverIdentity();
        AuthenticatedCaller owner = new AuthenticatedCaller(identity.user(), List.of(), identity.host());
        List<String> warnings;
        try {
            warnings = new ConfigureObject(owner, ConfigureObject.Verb.CHANGE, ObjectKind.SCHED, name, edits)
                    .decideAs(transaction, new Actor.BySchedPriv(name));
        } catch (Refusal refusal) {
            return refuse(transaction, before, describeFirstBadLine(transaction, before, lines, changed, refusal));
        }
        List<String> refused =
                skipped.stream().limit(MAX_SKIPPED_LINES_REPORTED).toList();
        recordImport(
                transaction,
                before.lastImport().withImport(upload.origin(), values, concat(refused, upload.warnings())));
        return new PolicyImported(changed, concat(refused, warnings), null);
    }

    private List<Setting> usableLines(Transaction transaction, Sched before, Consumer<String> skipped) {
        Map<String, String> now = valuesOf(upload.settings());
        Map<String, String> last = before.lastImport().baseline(upload.origin(), now);
        List<Setting> usable = new ArrayList<>();
        for (Setting line : upload.settings()) {
            Attribute<?> key = PolicyAttributes.TABLE.require(line.attribute());
            boolean hasChanged = !Objects.equals(now.get(key.name()), last.get(key.name()));
            Optional<String> error =
                    hasChanged ? resourceError(transaction.state().catalog(), key, line.value()) : Optional.empty();
            error.ifPresent(cause -> skipped.accept(PolicyFile.skippedLineWarning(line.place(), key.name(), cause)));
            // A default does not override a value set with qmgr.
            boolean isOverriddenByQmgr = line.place().equals(PolicyFile.OPENPBS_DEFAULT_SOURCE)
                    && before.settings().has(key)
                    && !last.containsKey(key.name());
            if (error.isEmpty() && !isOverriddenByQmgr) {
                usable.add(line);
            }
        }
        return usable;
    }

    /**
     * OpenPBS accepts these keys whatever resources they name, so a line that names a wrong resource is skipped and
     * does not fail the import.
     */
    private static Optional<String> resourceError(ResourceCatalog catalog, Attribute<?> key, String value) {
        if (!KEYS_NAMING_RESOURCES.contains(key)) {
            return Optional.empty();
        }
        Sched alone;
        try {
            alone = new Sched(Sched.DEFAULT, Settings.NONE.with(key, value));
        } catch (Refusal malformedValue) {
            return Optional.empty();
        }
        try {
            ResourceReference.checkAll(alone, catalog);
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.ofNullable(refusal.getMessage());
        }
    }

    private static Map<String, String> valuesOf(List<Setting> lines) {
        return lines.stream()
                .collect(Collectors.groupingBy(
                        Setting::attribute, TreeMap::new, Collectors.mapping(Setting::value, Collectors.joining(","))));
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static List<AttributeEdit> edits(Map<String, String> last, Map<String, String> now) {
        return Stream.concat(
                        last.keySet().stream()
                                .filter(key -> !now.containsKey(key))
                                .map(AttributeEdit::unset),
                        now.entrySet().stream()
                                .filter(entry -> !entry.getValue().equals(last.get(entry.getKey())))
                                .map(entry -> AttributeEdit.set(entry.getKey(), entry.getValue())))
                .toList();
    }

    /** Returns the location and error of the first line that is refused when applied alone. */
    private String describeFirstBadLine(
            Transaction transaction, Sched before, List<Setting> lines, List<String> changed, Refusal overallRefusal) {
        AttributeEditor editor = new AttributeEditor(transaction.state().catalog(), Role.MANAGER);
        for (Setting line : lines) {
            try {
                if (changed.contains(line.attribute())) {
                    ConfigObject after =
                            editor.apply(before, List.of(AttributeEdit.set(line.attribute(), line.value())));
                    new SchedConfigRules().check(transaction, before, (Sched) after);
                }
            } catch (Refusal refusal) {
                return line.place() + ": " + refusal.getMessage();
            }
        }
        return PolicyFile.SCHED_CONFIG.fileName() + ": " + overallRefusal.getMessage();
    }

    private PolicyImported refuse(Transaction transaction, Sched sched, String why) {
        String fault = Text.excerpt(why, MAX_ERROR_LENGTH);
        recordImport(transaction, sched.lastImport().withFault(fault));
        return new PolicyImported(List.of(), List.of(), fault);
    }

    private void recordImport(Transaction transaction, SchedPrivImport outcome) {
        Sched sched = transaction.state().sched(name).orElseThrow();
        if (!sched.lastImport().equals(outcome)) {
            transaction.put(sched.with(outcome), ChangeAction.IMPORTED, Actor.SERVER);
        }
    }
}
