package org.partita.commands.qmgr;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Sched;
import org.partita.core.resource.BuiltIn;

/**
 * Takes out of a dump what describes the installation that printed it: the states of its daemons, its host and its
 * directories. A dump is known by its form, a create and then the settings of that object. Anywhere else such a setting
 * is the server's to take or refuse.
 */
final class Leftovers {

    private static final Pattern NODE_STATES = Pattern.compile(
            "(?:\\s*(?:free|offline|down|busy|stale|sleep|maintenance|unresolvable|state-unknown|job-\\w+|resv-exclusive|(?:wait-)?provisioning)\\s*,?)++");

    private final Report report;
    private Directive.@Nullable OnObjects create;
    private @Nullable String oldHost;
    private @Nullable String oldHome;

    Leftovers(Report report) {
        this.report = report;
    }

    /** What is left to do of a directive. Each omission is reported. */
    Optional<Directive.OnObjects> screen(Directive.OnObjects directive) {
        if (directive.verb() == Verb.CREATE) {
            create = directive;
        } else if (!continuesCreate(directive)) {
            create = null;
        }
        if (create == null || create.names().isEmpty()) {
            return Optional.of(directive);
        }
        String name = String.join(",", create.names());
        List<Edit> edits = directive.edits().stream()
                .flatMap(edit -> screen(directive, name, edit).stream())
                .toList();
        return edits.isEmpty() && directive.verb() == Verb.SET
                ? Optional.empty()
                : Optional.of(new Directive.OnObjects(
                        directive.verb(), directive.kind(), directive.names(), edits, List.of()));
    }

    /** PBS leaves out the default scheduler's name. */
    private boolean continuesCreate(Directive.OnObjects directive) {
        return create != null
                && directive.verb() == Verb.SET
                && directive.kind() == create.kind()
                && create.names().equals(directive.names().isEmpty() ? List.of(Sched.DEFAULT) : directive.names());
    }

    private Optional<Edit> screen(Directive.OnObjects directive, String name, Edit edit) {
        String value = String.valueOf(edit.value());
        Kind kind = directive.kind();
        if (kind == Kind.NODE
                && names(edit, Node.STATE)
                && edit.op() != Edit.Op.SUBTRACT
                && NODE_STATES.matcher(value).matches()) {
            return value.contains(Node.OFFLINE) || value.equals(Node.FREE)
                    ? Optional.of(Edit.set(edit.attribute(), value.equals(Node.FREE) ? Node.FREE : Node.OFFLINE))
                    : omit(name, edit, "the server works it out");
        }
        if (directive.verb() == Verb.CREATE
                && kind.table().hasNoEffect(edit.name())
                && kind.table().objection(edit).isEmpty()) {
            // The line may then be bare, and so pass over an object that exists.
            return omit(name, edit, "it has no effect in Partita");
        }
        if (kind == Kind.RESOURCE && directive.verb() == Verb.SET && BuiltIn.includes(name)) {
            return omit(name, edit, name + " is built in");
        }
        if ((kind == Kind.NODE || kind == Kind.SCHED)
                && kind.table()
                        .find(edit.name())
                        .filter(attribute -> attribute.setBy() == Role.SERVER)
                        .isPresent()) {
            return omit(name, edit, "the server works it out");
        }
        return kind == Kind.SCHED ? screenPlace(name, edit, value) : Optional.of(edit);
    }

    /** Only PBS prints "create sched default", and it prints it first. Its host and directory are the old server's. */
    private Optional<Edit> screenPlace(String name, Edit edit, String value) {
        boolean isDefault = name.equals(Sched.DEFAULT);
        if (names(edit, Sched.HOST) && (isDefault || value.equals(oldHost))) {
            oldHost = value;
            return omit(name, edit, "the scheduler runs on this server's host");
        }
        if (names(edit, Sched.PRIV) || names(edit, Sched.LOG)) {
            String parent = value.replaceFirst("[^/]*/*$", "");
            if (isDefault || parent.equals(oldHome)) {
                oldHome = parent;
                return omit(name, edit, "the directory is in this cluster's home; 'list sched " + name + "' shows it");
            }
        }
        return isDefault && names(edit, Sched.PARTITIONS) && value.equals(Partition.DEFAULT)
                ? Optional.empty()
                : Optional.of(edit);
    }

    private static boolean names(Edit edit, Attribute<?> attribute) {
        return edit.attribute().equalsIgnoreCase(attribute.name());
    }

    private Optional<Edit> omit(String name, Edit edit, String why) {
        report.warn(name, edit.attribute() + " = " + edit.value() + " is left out: " + why);
        return Optional.empty();
    }
}
