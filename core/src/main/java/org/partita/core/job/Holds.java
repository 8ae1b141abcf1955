package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;

/**
 * The holds on a job, as PBS letters: u (user), o (operator) and s (system). That of a restore is r. It shows as an operator's, and is
 * kept apart so that releasing it leaves the hold that an operator has set.
 */
public record Holds(@JsonValue String letters) {
    private static final String KINDS = "uosr";

    public static final Holds NONE = new Holds("");
    public static final Holds USER = new Holds("u");
    public static final Holds OPERATOR = new Holds("o");
    public static final Holds SYSTEM = new Holds("s");
    public static final Holds RESTORE = new Holds("r");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Holds {
        letters = kinds(letters, "");
    }

    /** Reads some of u, o and s, or n for none. */
    public static Holds parse(String text) {
        if (!text.matches("n|[uos]+")) {
            throw ErrorCode.BAD_VALUE.about("Hold_Types").because("expected n, or some of u, o and s");
        }
        return new Holds(text);
    }

    /** The same, but r may be among them. */
    public static Holds parseForRelease(String text) {
        return text.matches("[uosr]+") ? new Holds(text) : parse(text);
    }

    /** Whether these are holds of PBS's, among them p for a bad password, which no job here has. */
    public static boolean namesPassword(String text) {
        return text.contains("p") && text.matches("[uosp]+");
    }

    public boolean has(Holds other) {
        return other.minus(this).isEmpty();
    }

    /** What a release leaves. Of a restore's hold and an operator's, o takes the first. */
    public Holds afterRelease(Holds named) {
        return minus(
                has(RESTORE) && named.has(OPERATOR) && !named.has(RESTORE)
                        ? named.minus(OPERATOR).plus(RESTORE)
                        : named);
    }

    /** In the letters that PBS's clients know. */
    public Holds shown() {
        return letters.contains("r") ? minus(RESTORE).plus(OPERATOR) : this;
    }

    public boolean isEmpty() {
        return letters.isEmpty();
    }

    public Holds plus(Holds other) {
        return new Holds(letters + other.letters);
    }

    public Holds minus(Holds other) {
        return new Holds(kinds(letters, other.letters));
    }

    /** Who may set or release all of these. */
    public Role neededRole() {
        if (letters.contains("s")) {
            return Role.MANAGER;
        }
        return shown().letters.contains("o") ? Role.OPERATOR : Role.OWNER;
    }

    /** Those that someone may not release. */
    public Holds beyond(Role role) {
        return minus(new Holds(role.covers(Role.MANAGER) ? KINDS : role.covers(Role.OPERATOR) ? "uor" : "u"));
    }

    public String text() {
        return isEmpty() ? "n" : shown().letters;
    }

    private static String kinds(String among, String except) {
        String kinds = "";
        for (String kind : List.of("u", "o", "s", "r")) {
            if (among.contains(kind) && !except.contains(kind)) {
                kinds = kinds.isEmpty() ? kind : kinds + kind;
            }
        }
        return kinds;
    }
}
