package org.partita.commands.qmgr;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Sched;
import org.partita.core.resource.BuiltInResources;

/**
 * Filters out of a replayed configuration dump the settings that describe the installation that printed it: its
 * daemons' states, its host and its directories. A dump is recognised by its form, which is a create followed by the
 * settings of that object. Anywhere else, such a setting is passed to the server to accept or refuse.
 */
final class ConfigDumpFilter {

    private static final Pattern NODE_STATES = Pattern.compile(
            "(?:\\s*(?:free|offline|down|busy|stale|sleep|maintenance|unresolvable|state-unknown|job-\\w+|resv-exclusive|(?:wait-)?provisioning)\\s*,?)++");

    private final QmgrErrorReporter errors;
    private QmgrDirective.@Nullable OnObjects lastCreate;
    private @Nullable String oldHost;
    private @Nullable String oldHome;

    ConfigDumpFilter(QmgrErrorReporter errors) {
        this.errors = errors;
    }

    /** Returns what remains of a directive after filtering, and warns about each setting that is left out. */
    Optional<QmgrDirective.OnObjects> filter(QmgrDirective.OnObjects directive) {
        if (directive.verb() == DirectiveVerb.CREATE) {
            lastCreate = directive;
        } else if (!continuesCreate(directive)) {
            lastCreate = null;
        }
        if (lastCreate == null || lastCreate.names().isEmpty()) {
            return Optional.of(directive);
        }
        String name = String.join(",", lastCreate.names());
        List<AttributeEdit> edits = directive.edits().stream()
                .flatMap(edit -> filter(directive, name, edit).stream())
                .toList();
        return edits.isEmpty() && directive.verb() == DirectiveVerb.SET
                ? Optional.empty()
                : Optional.of(new QmgrDirective.OnObjects(
                        directive.verb(), directive.kind(), directive.names(), edits, List.of()));
    }

    /** PBS leaves the default scheduler's name out of its set directives. */
    private boolean continuesCreate(QmgrDirective.OnObjects directive) {
        return lastCreate != null
                && directive.verb() == DirectiveVerb.SET
                && directive.kind() == lastCreate.kind()
                && lastCreate.names().equals(directive.names().isEmpty() ? List.of(Sched.DEFAULT) : directive.names());
    }

    private Optional<AttributeEdit> filter(QmgrDirective.OnObjects directive, String name, AttributeEdit edit) {
        String value = String.valueOf(edit.value());
        ObjectKind kind = directive.kind();
        if (kind == ObjectKind.NODE
                && isEditOf(edit, Node.STATE)
                && edit.op() != AttributeEdit.Op.SUBTRACT
                && NODE_STATES.matcher(value).matches()) {
            return value.contains(Node.OFFLINE) || value.equals(Node.FREE)
                    ? Optional.of(
                            AttributeEdit.set(edit.attribute(), value.equals(Node.FREE) ? Node.FREE : Node.OFFLINE))
                    : omit(name, edit, "the server works it out");
        }
        if (directive.verb() == DirectiveVerb.CREATE
                && kind.table().hasNoEffect(edit.name())
                && kind.table().refusalReason(edit).isEmpty()) {
            // This may leave a create with no attributes, which then tolerates an object that already exists.
            return omit(name, edit, "it has no effect in Partita");
        }
        if (kind == ObjectKind.RESOURCE && directive.verb() == DirectiveVerb.SET && BuiltInResources.isFixed(name)) {
            return omit(name, edit, name + " is built in");
        }
        if ((kind == ObjectKind.NODE || kind == ObjectKind.SCHED)
                && kind.table()
                        .find(edit.name())
                        .filter(attribute -> attribute.setBy() == Role.SERVER)
                        .isPresent()) {
            return omit(name, edit, "the server works it out");
        }
        return kind == ObjectKind.SCHED ? filterSchedLocation(name, edit, value) : Optional.of(edit);
    }

    /**
     * Only PBS prints "create sched default", and it prints that before the other schedulers. The default scheduler's
     * host and directory are therefore the old server's.
     */
    private Optional<AttributeEdit> filterSchedLocation(String name, AttributeEdit edit, String value) {
        boolean isDefault = name.equals(Sched.DEFAULT);
        if (isEditOf(edit, Sched.HOST) && (isDefault || value.equals(oldHost))) {
            oldHost = value;
            return omit(name, edit, "the scheduler runs on this server's host");
        }
        if (isEditOf(edit, Sched.PRIV) || isEditOf(edit, Sched.LOG)) {
            String parent = value.replaceFirst("[^/]*/*$", "");
            if (isDefault || parent.equals(oldHome)) {
                oldHome = parent;
                return omit(name, edit, "the directory is in this cluster's home; 'list sched " + name + "' shows it");
            }
        }
        return isDefault && isEditOf(edit, Sched.PARTITIONS) && value.equals(Partition.DEFAULT)
                ? Optional.empty()
                : Optional.of(edit);
    }

    private static boolean isEditOf(AttributeEdit edit, Attribute<?> attribute) {
        return edit.attribute().equalsIgnoreCase(attribute.name());
    }

    private Optional<AttributeEdit> omit(String name, AttributeEdit edit, String why) {
        errors.warn(name, edit.attribute() + " = " + edit.value() + " is left out: " + why);
        return Optional.empty();
    }
}
