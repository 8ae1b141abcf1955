package org.partita.core.cluster;

import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;

/**
 * The attribute that marks an object whose stored record could not be read, so that its rule is lost. Whatever the
 * object governs is refused until a manager unsets the mark.
 */
public final class UnreadableMark {
    public static final Attribute<Boolean> ATTRIBUTE = Attribute.settable(
            "unreadable",
            AttributeType.BOOLEAN,
            "Set when its stored record cannot be read. While true, what it governs is refused");

    private UnreadableMark() {}

    public static boolean isMarked(ConfigObject object) {
        return object.settings().isOn(ATTRIBUTE);
    }

    public static String subject(ConfigObject object) {
        return object.kind().keyword() + " " + object.name();
    }

    public static String remedy(ConfigObject object) {
        return "set its attributes again, then: qmgr -c 'unset "
                + (object.kind() == ObjectKind.SERVER ? "server" : subject(object)) + " " + ATTRIBUTE.name() + "'";
    }
}
