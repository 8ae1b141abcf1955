package org.partita.sched.simulate;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Editor;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Fatal;
import org.partita.core.mention.Mention;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Value;

/** Changes to a scheduler's settings, which are checked as qmgr's are. */
public record Amendment(List<Edit> edits) {
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "\\s*(?<name>[\\w.]+)\\s*(?<op>[+-]?)=\\s*(?<quote>[\"']?)(?<value>.*?)\\k<quote>\\s*", Pattern.DOTALL);

    /** These concern a scheduler's process, and a simulation has none. */
    private static final List<Attribute<?>> NOT_SIMULATED = List.of(
            Sched.HOST,
            Sched.PRIV,
            Sched.LOG,
            Sched.PARTITIONS,
            Sched.SCHEDULING,
            Sched.CYCLE_LENGTH,
            Sched.COMMENT,
            PolicyAttributes.SERVER_DYN_RES,
            PolicyAttributes.SERVER_DYN_RES_ALARM,
            PolicyAttributes.SERVER_DYN_RES_INTERVAL);

    /** Reads the names to unset, and then what to set: NAME=VALUE, NAME+=VALUE or NAME-=VALUE. */
    public static Amendment parse(List<String> unset, List<String> set) {
        return new Amendment(
                Stream.concat(unset.stream().map(Edit::unset), set.stream().map(Amendment::assignment))
                        .toList());
    }

    public List<String> withoutEffect() {
        return edits.stream()
                .map(Edit::name)
                .filter(name -> Sched.TABLE.hasNoEffect(name)
                        || Sched.TABLE
                                .find(name)
                                .filter(NOT_SIMULATED::contains)
                                .isPresent())
                .distinct()
                .toList();
    }

    Sched applyTo(Sched sched, Catalog catalog) {
        Settings settings =
                new Editor(catalog, Role.MANAGER).apply(sched, edits).settings();
        for (Attribute<?> attribute : NOT_SIMULATED) {
            Value before = sched.settings().values().get(attribute.name());
            settings = before == null ? settings.without(attribute) : settings.with(attribute, before);
        }
        Sched amended = sched.with(settings);
        Mention.checkAll(amended, catalog);
        return amended;
    }

    private static Edit assignment(String text) {
        Matcher parts = ASSIGNMENT.matcher(text);
        if (!parts.matches()) {
            throw new Fatal("--set takes ATTRIBUTE=VALUE, not '" + text + "'");
        }
        Edit.Op op = switch (parts.group("op")) {
            case "+" -> Edit.Op.ADD;
            case "-" -> Edit.Op.SUBTRACT;
            default -> Edit.Op.SET;
        };
        return new Edit(parts.group("name"), op, parts.group("value"));
    }
}
