package org.partita.core.restore;

import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Settings;

/**
 * A restored cluster has the real one's settings, and may be a rehearsal beside it. Until someone says that it is the live one,
 * it does nothing by itself that reaches people or machines: no mail, alert webhook, power command or periodic hook.
 */
public final class RestoredCopy {
    public static final String EFFECT = "sends no mail or alert, and runs no power command or periodic hook";
    public static final String REMEDY = "qmgr -c 'unset server restored_copy'";
    public static final Attribute<Boolean> MARK =
            Attribute.settable("restored_copy", AttributeType.BOOLEAN, "Set by a restore. While true, it " + EFFECT);

    private RestoredCopy() {}

    /** Takes the server's settings. */
    public static boolean isLive(Settings server) {
        return !server.find(MARK).orElse(false);
    }
}
