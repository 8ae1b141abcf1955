package org.partita.core.policy;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.value.Text;

/** The files in a scheduler's sched_priv. */
public enum PolicyFile {
    SCHED_CONFIG(""),
    RESOURCE_GROUP("""
            # The fairshare tree. Each line is a user, or a group of the lines that name it as their parent.
            # Whoever is not named here is in the group "unknown".
            #
            # NAME    ID   PARENT   SHARES
            #physics  100  root     60
            #alice    101  physics  30
            """),
    HOLIDAYS("""
            * When it is prime time, in the scheduler's time zone. With no lines, it always is.
            *
            * A day or "weekday", then the times at which prime and non-prime time begin:
            *weekday   0800  1800
            *saturday  none  all
            *sunday    none  all
            *
            * Days of the year that have no prime time. They hold every year, unless YEAR names one.
            *YEAR 2030
            *1  New Year's Day
            """),
    DEDICATED_TIME("""
            # Periods in which only dedicated queues run, in the scheduler's time zone.
            #
            # FROM             UNTIL
            #03/24/2030 08:00  03/24/2030 17:00
            """);

    /**
     * The source that is reported for a setting which no line gives, but which a sched_config copied from OpenPBS
     * implies.
     */
    public static final String OPENPBS_DEFAULT_SOURCE = "sched_config, by OpenPBS's default";

    private static final int MAX_CAUSE_LENGTH = 300;

    private static final String SCHED_CONFIG_HEADER = """
            # This scheduler's policy, as lines of KEY: VALUE. It is read at start and on SIGHUP:
            #     kill -HUP $(cat sched.lock)
            # Each key is also an attribute that qmgr sets, and the later change holds. A timed value may be followed
            # by prime or non_prime. The values below are the defaults.
            """;

    private final String sample;

    PolicyFile(String sample) {
        this.sample = sample;
    }

    /** Whether an attribute stores the lines of the file of the same name, and so is not a key of sched_config. */
    public static boolean isWholeFile(Attribute<?> attribute) {
        return Stream.of(values()).anyMatch(file -> file.fileName().equals(attribute.name()));
    }

    /** The warning for a line that is refused while the others are applied. */
    public static String skippedLineWarning(String place, String key, String cause) {
        return place + ": " + key + " is refused and left out: " + Text.excerpt(cause, MAX_CAUSE_LENGTH);
    }

    public String fileName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The initial content of a new scheduler's file, which is only comments. */
    public String template() {
        return this != SCHED_CONFIG
                ? sample
                : PolicyAttributes.TABLE.all().stream()
                        .filter(attribute -> !isWholeFile(attribute))
                        .map(PolicyFile::commentedKey)
                        .collect(Collectors.joining("", SCHED_CONFIG_HEADER, ""));
    }

    private static String commentedKey(Attribute<?> key) {
        String value = key.defaultValue() == null ? "" : key.defaultValue().text();
        String quoted = value.matches("\\S+") ? value : '"' + value + '"';
        return "\n# %s (%s)\n#%s: %s\n".formatted(key.help(), key.type().syntaxHelp(), key.name(), quoted);
    }
}
