package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;

/** The holds on a job, as PBS letters: u (user), o (operator) and s (system). */
public record Holds(@JsonValue String letters) {
    private static final String KINDS = "uos";

    public static final Holds NONE = new Holds("");
    public static final Holds USER = new Holds("u");
    public static final Holds SYSTEM = new Holds("s");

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
        return letters.contains("o") ? Role.OPERATOR : Role.OWNER;
    }

    /** Those that someone may not release. */
    public Holds beyond(Role role) {
        return minus(new Holds(role.covers(Role.MANAGER) ? KINDS : role.covers(Role.OPERATOR) ? "uo" : "u"));
    }

    public String text() {
        return isEmpty() ? "n" : letters;
    }

    private static String kinds(String among, String except) {
        String kinds = "";
        for (String kind : List.of("u", "o", "s")) {
            if (among.contains(kind) && !except.contains(kind)) {
                kinds = kinds.isEmpty() ? kind : kinds + kind;
            }
        }
        return kinds;
    }
}
