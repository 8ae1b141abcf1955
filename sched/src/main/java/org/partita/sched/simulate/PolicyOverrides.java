package org.partita.sched.simulate;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AttributeEditor;
import org.partita.core.cluster.Sched;
import org.partita.core.error.FatalException;
import org.partita.core.mention.ResourceReference;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Value;

/** The changes to a scheduler's settings that a simulation tries out. They are validated as qmgr's are. */
public record PolicyOverrides(List<AttributeEdit> edits) {
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "\\s*(?<name>[\\w.]+)\\s*(?<op>[+-]?)=\\s*(?<quote>[\"']?)(?<value>.*?)\\k<quote>\\s*", Pattern.DOTALL);

    /** These attributes concern a scheduler's process, which a simulation does not have. */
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

    /** Parses the names to unset, and then the assignments: NAME=VALUE, NAME+=VALUE or NAME-=VALUE. */
    public static PolicyOverrides parse(List<String> unset, List<String> set) {
        return new PolicyOverrides(Stream.concat(
                        unset.stream().map(AttributeEdit::unset), set.stream().map(PolicyOverrides::parseAssignment))
                .toList());
    }

    public List<String> ineffectiveNames() {
        return edits.stream()
                .map(AttributeEdit::name)
                .filter(name -> Sched.TABLE.hasNoEffect(name)
                        || Sched.TABLE
                                .find(name)
                                .filter(NOT_SIMULATED::contains)
                                .isPresent())
                .distinct()
                .toList();
    }

    Sched applyTo(Sched sched, ResourceCatalog catalog) {
        Settings settings =
                new AttributeEditor(catalog, Role.MANAGER).apply(sched, edits).settings();
        for (Attribute<?> attribute : NOT_SIMULATED) {
            Value before = sched.settings().values().get(attribute.name());
            settings = before == null ? settings.without(attribute) : settings.with(attribute, before);
        }
        Sched amended = sched.with(settings);
        ResourceReference.checkAll(amended, catalog);
        return amended;
    }

    private static AttributeEdit parseAssignment(String text) {
        Matcher parts = ASSIGNMENT.matcher(text);
        if (!parts.matches()) {
            throw new FatalException("--set takes ATTRIBUTE=VALUE, not '" + text + "'");
        }
        AttributeEdit.Op op = switch (parts.group("op")) {
            case "+" -> AttributeEdit.Op.ADD;
            case "-" -> AttributeEdit.Op.SUBTRACT;
            default -> AttributeEdit.Op.SET;
        };
        return new AttributeEdit(parts.group("name"), op, parts.group("value"));
    }
}
