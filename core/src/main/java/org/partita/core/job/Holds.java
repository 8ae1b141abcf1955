package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;

/**
 * The holds on a job, as PBS letters: u (user), o (operator) and s (system). The hold that a restore from backup sets
 * is r. It is shown as an operator's, but is kept apart so that releasing it leaves any hold that an operator has set.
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
        letters = normalize(letters, "");
    }

    /** Reads some of u, o and s, or n for none. */
    public static Holds parse(String text) {
        if (!text.matches("n|[uos]+")) {
            throw ErrorCode.BAD_VALUE.about("Hold_Types").because("expected n, or some of u, o and s");
        }
        return new Holds(text);
    }

    /** Like {@link #parse}, but also accepts r. */
    public static Holds parseForRelease(String text) {
        return text.matches("[uosr]+") ? new Holds(text) : parse(text);
    }

    /**
     * Whether the text is a valid list of PBS holds that includes p (bad password), a hold that no job has in Partita.
     */
    public static boolean includesPasswordHold(String text) {
        return text.contains("p") && text.matches("[uosp]+");
    }

    public boolean has(Holds other) {
        return other.minus(this).isEmpty();
    }

    /**
     * The holds that remain after a release. If the job has both a restore hold and an operator's, releasing o removes
     * the restore hold.
     */
    public Holds afterRelease(Holds named) {
        return minus(
                has(RESTORE) && named.has(OPERATOR) && !named.has(RESTORE)
                        ? named.minus(OPERATOR).plus(RESTORE)
                        : named);
    }

    /** These holds in the letters that PBS's clients know, with r shown as o. */
    public Holds asPbsHolds() {
        return letters.contains("r") ? minus(RESTORE).plus(OPERATOR) : this;
    }

    public boolean isEmpty() {
        return letters.isEmpty();
    }

    public Holds plus(Holds other) {
        return new Holds(letters + other.letters);
    }

    public Holds minus(Holds other) {
        return new Holds(normalize(letters, other.letters));
    }

    /** Who may set or release all of these. */
    public Role requiredRole() {
        if (letters.contains("s")) {
            return Role.MANAGER;
        }
        return asPbsHolds().letters.contains("o") ? Role.OPERATOR : Role.OWNER;
    }

    /** The holds among these that the given role may not release. */
    public Holds notReleasableBy(Role role) {
        return minus(new Holds(role.isAtLeast(Role.MANAGER) ? KINDS : role.isAtLeast(Role.OPERATOR) ? "uor" : "u"));
    }

    public String text() {
        return isEmpty() ? "n" : asPbsHolds().letters;
    }

    private static String normalize(String among, String except) {
        String kinds = "";
        for (String kind : List.of("u", "o", "s", "r")) {
            if (among.contains(kind) && !except.contains(kind)) {
                kinds = kinds.isEmpty() ? kind : kinds + kind;
            }
        }
        return kinds;
    }
}
