package org.partita.core.cluster;

import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;

/** The mark of an object whose rule was lost with its stored record. What it governs is refused until a manager unsets the mark. */
public final class UnreadableMark {
    public static final Attribute<Boolean> MARK = Attribute.settable(
            "unreadable",
            AttributeType.BOOLEAN,
            "Set when its stored record cannot be read. While true, what it governs is refused");

    private UnreadableMark() {}

    public static boolean isMarked(Configured object) {
        return object.settings().find(MARK).orElse(false);
    }

    public static String subject(Configured object) {
        return object.kind().word() + " " + object.name();
    }

    public static String remedy(Configured object) {
        return "set its attributes again, then: qmgr -c 'unset "
                + (object.kind() == Kind.SERVER ? "server" : subject(object)) + " " + MARK.name() + "'";
    }
}
