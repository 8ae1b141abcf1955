package org.partita.core.cluster;

import java.util.List;
import java.util.Optional;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.request.ResourceRequest;

/** The server attributes that say when and how idle nodes are powered off. */
public record PowerSavingSettings(Settings settings) {
    private static final AttributeType<Long> POSITIVE_DURATION = AttributeType.DURATION.requiring(
            "a duration from one second to five years",
            seconds -> seconds > 0 && seconds <= ResourceRequest.FIVE_YEARS);
    private static final AttributeType<String> COMMAND =
            AttributeType.parsed("/path/to/program [ARGUMENT...]", PowerSavingSettings::validateCommand, text -> text);

    public static final Attribute<Long> IDLE_TIME = Attribute.settable(
            "power_idle_time",
            POSITIVE_DURATION,
            "A poweroff_eligible node sleeps after so long without a job; unset, none does");
    public static final Attribute<Long> MIN_AWAKE = Attribute.settable(
            "power_min_awake",
            AttributeType.integer(0, Integer.MAX_VALUE),
            "So many hosts, busy or idle, are kept awake; unset, 0");
    public static final Attribute<Long> WAKE_TIME = Attribute.settable(
                    "power_wake_time",
                    POSITIVE_DURATION,
                    "How long a node may take to wake or to fall asleep, and how far ahead it is woken")
            .withDefault("00:10:00");
    public static final Attribute<String> SLEEP_COMMAND = Attribute.settable(
                    "power_sleep_command",
                    COMMAND,
                    "Puts to sleep the node whose name is added. Only the server's own user sets it")
            .readBy(Role.MANAGER);
    public static final Attribute<String> WAKE_COMMAND = Attribute.settable(
                    "power_wake_command",
                    COMMAND,
                    "Wakes the node whose name is added. Only the server's own user sets it")
            .readBy(Role.MANAGER);

    static List<Attribute<?>> attributes() {
        return List.of(IDLE_TIME, MIN_AWAKE, WAKE_TIME, SLEEP_COMMAND, WAKE_COMMAND);
    }

    public boolean isEnabled() {
        return settings.has(IDLE_TIME) && settings.has(SLEEP_COMMAND) && settings.has(WAKE_COMMAND);
    }

    public boolean canPowerOff(Node node) {
        return isEnabled() && node.settings().isOn(Node.POWEROFF_ELIGIBLE);
    }

    public long idleSeconds() {
        return settings.find(IDLE_TIME).orElse(Long.MAX_VALUE);
    }

    public long minAwakeHosts() {
        return settings.find(MIN_AWAKE).orElse(0L);
    }

    public long wakeSeconds() {
        return settings.get(WAKE_TIME);
    }

    /** Splits the sleep or wake command into its program and arguments. */
    public Optional<List<String>> commandLine(Attribute<String> command) {
        return settings.find(command).map(text -> List.of(text.split(" ")));
    }

    private static String validateCommand(String typed) {
        String text = typed.strip().replaceAll("\\s+", " ");
        if (!text.startsWith("/")) {
            throw ErrorCode.BAD_VALUE.because("expected /path/to/program, and then its arguments");
        }
        if (text.chars().anyMatch(letter -> "\"'`$;|&<>\\".indexOf(letter) >= 0)) {
            throw ErrorCode.BAD_VALUE.because("no shell reads it; put quotes, variables and redirections in a script");
        }
        return text;
    }
}
