package org.partita.core.cluster;

import static org.partita.core.attribute.Attribute.computed;
import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.*;
import static org.partita.core.attribute.AttributeType.integer;
import static org.partita.core.attribute.AttributeType.matching;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.codec.digest.DigestUtils;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.job.Script;
import org.partita.core.value.TextList;

/**
 * A site's program, and the events at which it runs.
 *
 * @param program empty until one is imported
 */
@JsonTypeName("Hook")
public record Hook(String name, Settings settings, Script program) implements ConfigObject {
    /** What happens when a hook fails on a node. */
    public enum FailAction {
        NONE,
        OFFLINE_VNODES,
        /** This and the next value are accepted for compatibility with PBS, and have no effect. */
        CLEAR_VNODES_UPON_RECOVERY,
        SCHEDULER_RESTART_CYCLE;

        public String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The end of the error message that refuses a Python hook written for PBS. */
    public static final String PYTHON_UNSUPPORTED_HINT =
            "PBS's Python hooks do not run in Partita; a hook is an executable that"
                    + " reads its event as JSON: see docs/hooks.md";

    public static final AttributeTable TABLE = new AttributeTable().withoutEffect("type", "debug");
    public static final Attribute<Boolean> ENABLED =
            declare(settable("enabled", BOOLEAN, "Whether it runs").withDefault("True"));
    public static final Attribute<List<HookEvent>> EVENT =
            declare(settable("event", choices(HookEvent.class, HookEvent::text), "When it runs"));
    public static final Attribute<String> USER =
            declare(settable("user", matching("pbsadmin", "pbsadmin"), "Who runs it: always the daemon's own user")
                    .withDefault("pbsadmin"));
    public static final Attribute<Long> ALARM =
            declare(settable("alarm", integer(1, 3600), "The seconds after which it is killed, and has failed")
                    .withDefault("30"));
    public static final Attribute<Long> FREQ = declare(settable(
                    "freq",
                    integer(1, 31_536_000),
                    "For exechost_periodic, the seconds from one run's end to the next run")
            .withDefault("120"));
    public static final Attribute<Long> ORDER =
            declare(settable("order", integer(1, 1000), "An event's hooks run from the lowest order up, then by name")
                    .withDefault("1"));
    public static final Attribute<List<FailAction>> FAIL_ACTION = declare(settable(
                    "fail_action",
                    choices(FailAction.class, FailAction::text),
                    "With offline_vnodes, a node goes offline when the hook fails on it. The last two have no effect")
            .withDefault("none"));
    public static final Attribute<String> PROGRAM =
            declare(computed("program", TEXT, "The size and SHA-256 of what was imported"));

    static {
        TABLE.declare(UnreadableMark.ATTRIBUTE);
    }

    /** Returns the hooks that run at an event, in the order in which they run. */
    public static List<Hook> forEvent(HookEvent event, Collection<? extends ConfigObject> hooks) {
        return hooks.stream()
                .map(Hook.class::cast)
                .filter(hook -> hook.events().contains(event))
                .sorted(Comparator.<Hook, Long>comparing(hook -> hook.settings.get(ORDER))
                        .thenComparing(Hook::name))
                .toList();
    }

    @Override
    public ObjectKind kind() {
        return ObjectKind.HOOK;
    }

    @Override
    public Hook with(Settings changed) {
        return new Hook(name, changed, program);
    }

    /** The events at which the hook runs: none while it is disabled or has no program. */
    public List<HookEvent> events() {
        return settings.get(ENABLED) && program.size() > 0
                ? settings.find(EVENT).orElse(List.of())
                : List.of();
    }

    /** The program's size and SHA-256, which are shown in its place everywhere but in an export. */
    public String programSummary() {
        return program.size() == 0
                ? "none has been imported"
                : program.size() + " bytes, " + DigestUtils.sha256Hex(program.bytes());
    }

    public boolean runsOnNodes() {
        return events().stream().anyMatch(HookEvent::isOnNodes);
    }

    public Hook without(HookEvent event) {
        return with(settings.with(
                EVENT,
                new TextList(events().stream()
                        .filter(each -> each != event)
                        .map(HookEvent::text)
                        .toList())));
    }

    public long timeoutSeconds() {
        return settings.get(ALARM);
    }

    public boolean failureTakesNodeOffline() {
        return settings.get(FAIL_ACTION).contains(FailAction.OFFLINE_VNODES);
    }

    private static <T> Attribute<T> declare(Attribute<T> attribute) {
        return TABLE.declare(attribute.readBy(Role.MANAGER));
    }
}
