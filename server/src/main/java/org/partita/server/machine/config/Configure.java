package org.partita.server.machine.config;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Editor;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.state.Change;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;
import org.partita.server.machine.auto.Deputies;
import org.partita.server.machine.auto.QueueCopies;

/** Creates, changes or deletes one object, all or nothing, and replies with warnings. */
public record Configure(Caller caller, Verb verb, Kind kind, String name, List<Edit> edits)
        implements Command<List<String>> {
    /** What to do. */
    public enum Verb {
        CREATE,
        CHANGE,
        DELETE
    }

    @Override
    public List<String> decide(Step step) {
        return decideAs(step, caller.text());
    }

    /** Has the caller's rights, and is recorded as the actor's doing. */
    List<String> decideAs(Step step, String actor) {
        Authority authority = new Authority(step.state(), step.site(), caller);
        authority.require(verb, kind);
        List<String> warnings = decide(step, Rules.of(kind), authority, actor);
        Deputies.align(step);
        QueueCopies.align(step);
        return warnings;
    }

    private <T extends Configured> List<String> decide(Step step, Rules<T> rules, Authority authority, String actor) {
        T before = verb == Verb.CREATE
                ? rules.create(step, name)
                : rules.type().cast(Lookup.require(step.state(), kind, name));
        if (verb != Verb.CREATE) {
            authority.require(verb, before);
        }
        if (verb == Verb.DELETE) {
            List<String> warnings = rules.prepareDelete(step, before, actor);
            step.change(new Change.Remove(kind, before.name()), Action.DELETED, actor);
            return warnings;
        }
        Editor editor =
                new Editor(step.state().catalog(), (object, attribute) -> authority.maySet(verb, object, attribute));
        Map<Boolean, List<Edit>> byTarget = edits.stream().collect(Collectors.partitioningBy(this::meansDefaultSched));
        T after = rules.edited(rules.type().cast(editor.apply(before, requireNonNull(byTarget.get(false)))), edits);
        if (verb == Verb.CREATE) {
            authority.require(verb, after);
        }
        PowerRules.requireRights(step.site(), caller, before, after);
        Sched defaultSched = step.state().defaultSched();
        Configured editedSched = editor.apply(defaultSched, requireNonNull(byTarget.get(true)));
        List<String> warnings = new ArrayList<>(editor.warnings());
        warnings.addAll(rules.check(step, before, after));

        for (String partition : rules.partitions(after)) {
            if (!partition.equals(Partition.DEFAULT)
                    && step.state().find(Kind.PARTITION, partition).isEmpty()) {
                step.put(new Partition(partition, Settings.NONE), Action.CREATED, actor);
            }
        }
        if (verb == Verb.CREATE || !after.equals(before)) {
            step.put(after, verb == Verb.CREATE ? Action.CREATED : Action.CHANGED, actor);
        }
        rules.follow(step, before, after);
        if (!editedSched.equals(defaultSched)) {
            step.put(editedSched, Action.CHANGED, actor);
        }
        return warnings;
    }

    private boolean meansDefaultSched(Edit edit) {
        return kind == Kind.SERVER
                && Stream.of(Server.SCHEDULING, Server.SCHEDULER_ITERATION)
                        .anyMatch(alias -> alias.name().equalsIgnoreCase(edit.name()));
    }
}
