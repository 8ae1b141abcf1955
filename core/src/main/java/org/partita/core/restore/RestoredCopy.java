package org.partita.core.restore;

import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Settings;

/**
 * Marks a cluster that was restored from a backup. Such a cluster has the production cluster's settings, but may be a
 * test copy that runs beside it. Until an admin declares it live, it does nothing on its own that reaches people or
 * machines: no mail, alert webhook, power command or periodic hook.
 */
public final class RestoredCopy {
    public static final String EFFECT = "sends no mail or alert, and runs no power command or periodic hook";
    public static final String REMEDY = "qmgr -c 'unset server restored_copy'";
    public static final Attribute<Boolean> ATTRIBUTE =
            Attribute.settable("restored_copy", AttributeType.BOOLEAN, "Set by a restore. While true, it " + EFFECT);

    private RestoredCopy() {}

    /** Returns whether the server's settings lack the mark of a restored copy. */
    public static boolean isLive(Settings server) {
        return !server.find(ATTRIBUTE).orElse(false);
    }
}
