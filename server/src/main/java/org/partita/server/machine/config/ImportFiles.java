package org.partita.server.machine.config;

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
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Editor;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Refusal;
import org.partita.core.mention.Mention;
import org.partita.core.policy.LastImport;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PolicyFile;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Text;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Applies what has changed in a scheduler's files since their last import, all or nothing, so that qmgr's settings stand. */
public record ImportFiles(String name, FromSched.Upload upload) implements Command<ToSched.Imported> {
    private static final int LONGEST_FAULT = 400;
    private static final int MOST_LEFT_OUT = 100;
    private static final List<Attribute<?>> NAMING_RESOURCES = List.of(
            PolicyAttributes.JOB_SORT_KEY,
            PolicyAttributes.NODE_SORT_KEY,
            PolicyAttributes.FAIRSHARE_USAGE,
            PolicyAttributes.SERVER_DYN_RES);

    @Override
    public ToSched.Imported decide(Step step) {
        Sched before = (Sched) Lookup.require(step.state(), Kind.SCHED, name);
        if (upload.fault() != null) {
            return refuse(step, before, upload.fault());
        }
        for (FromSched.Setting line : upload.settings()) {
            // Else a scheduler could give itself other partitions.
            if (PolicyAttributes.TABLE.find(line.attribute()).isEmpty()) {
                return refuse(step, before, line.place() + ": " + line.attribute() + " is no part of the policy");
            }
        }
        List<String> leftOut = new ArrayList<>();
        List<FromSched.Setting> lines = usable(step, before, leftOut::add);
        Map<String, String> values = valuesOf(lines);
        List<Edit> edits = edits(before.lastImport().baseline(upload.origin(), values), values);
        List<String> changed = edits.stream().map(Edit::attribute).toList();
        Caller owner = new Caller(step.site().user(), List.of(), step.site().host());
        List<String> warnings;
        try {
            warnings = new Configure(owner, Configure.Verb.CHANGE, Kind.SCHED, name, edits)
                    .decideAs(step, "sched_priv of " + name);
        } catch (Refusal refusal) {
            return refuse(step, before, locate(step, before, lines, changed, refusal));
        }
        List<String> refused = leftOut.stream().limit(MOST_LEFT_OUT).toList();
        record(step, before.lastImport().taking(upload.origin(), values, concat(refused, upload.warnings())));
        return new ToSched.Imported(changed, concat(refused, warnings), null);
    }

    private List<FromSched.Setting> usable(Step step, Sched before, Consumer<String> leftOut) {
        Map<String, String> now = valuesOf(upload.settings());
        Map<String, String> last = before.lastImport().baseline(upload.origin(), now);
        List<FromSched.Setting> usable = new ArrayList<>();
        for (FromSched.Setting line : upload.settings()) {
            Attribute<?> key = PolicyAttributes.TABLE.require(line.attribute());
            boolean isNews = !Objects.equals(now.get(key.name()), last.get(key.name()));
            Optional<String> misfit = isNews ? misfit(step.state().catalog(), key, line.value()) : Optional.empty();
            misfit.ifPresent(cause -> leftOut.accept(PolicyFile.leftOut(line.place(), key.name(), cause)));
            // A default yields to what qmgr has set.
            boolean yields = line.place().equals(PolicyFile.DEFAULT_OF_COPY)
                    && before.settings().has(key)
                    && !last.containsKey(key.name());
            if (misfit.isEmpty() && !yields) {
                usable.add(line);
            }
        }
        return usable;
    }

    /** OpenPBS reads these keys whatever resources they name, so one that names a wrong one costs only its line. */
    private static Optional<String> misfit(Catalog catalog, Attribute<?> key, String value) {
        if (!NAMING_RESOURCES.contains(key)) {
            return Optional.empty();
        }
        Sched alone;
        try {
            alone = new Sched(Sched.DEFAULT, Settings.NONE.with(key, value));
        } catch (Refusal aFaultOfTheFile) {
            return Optional.empty();
        }
        try {
            Mention.checkAll(alone, catalog);
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.ofNullable(refusal.getMessage());
        }
    }

    private static Map<String, String> valuesOf(List<FromSched.Setting> lines) {
        return lines.stream()
                .collect(Collectors.groupingBy(
                        FromSched.Setting::attribute,
                        TreeMap::new,
                        Collectors.mapping(FromSched.Setting::value, Collectors.joining(","))));
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static List<Edit> edits(Map<String, String> last, Map<String, String> now) {
        return Stream.concat(
                        last.keySet().stream()
                                .filter(key -> !now.containsKey(key))
                                .map(Edit::unset),
                        now.entrySet().stream()
                                .filter(entry -> !entry.getValue().equals(last.get(entry.getKey())))
                                .map(entry -> Edit.set(entry.getKey(), entry.getValue())))
                .toList();
    }

    /** Finds the first line that is refused by itself. */
    private String locate(Step step, Sched before, List<FromSched.Setting> lines, List<String> changed, Refusal ofAll) {
        Editor editor = new Editor(step.state().catalog(), Role.MANAGER);
        for (FromSched.Setting line : lines) {
            try {
                if (changed.contains(line.attribute())) {
                    Configured after = editor.apply(before, List.of(Edit.set(line.attribute(), line.value())));
                    new SchedRules().check(step, before, (Sched) after);
                }
            } catch (Refusal refusal) {
                return line.place() + ": " + refusal.getMessage();
            }
        }
        return PolicyFile.SCHED_CONFIG.fileName() + ": " + ofAll.getMessage();
    }

    private ToSched.Imported refuse(Step step, Sched sched, String why) {
        String fault = Text.excerpt(why, LONGEST_FAULT);
        record(step, sched.lastImport().refused(fault));
        return new ToSched.Imported(List.of(), List.of(), fault);
    }

    private void record(Step step, LastImport outcome) {
        Sched sched = step.state().sched(name).orElseThrow();
        if (!sched.lastImport().equals(outcome)) {
            step.put(sched.with(outcome), Action.IMPORTED, Entry.SERVER);
        }
    }
}
