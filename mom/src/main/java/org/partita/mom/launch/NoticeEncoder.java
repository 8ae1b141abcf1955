package org.partita.mom.launch;

import org.partita.core.wire.RunNotice;

/** Encodes notices for a running job as the fields that notices.c reads. */
public final class NoticeEncoder {
    private NoticeEncoder() {}

    public static ShepherdFields encode(RunNotice notice) {
        ShepherdFields fields = new ShepherdFields();
        if (notice instanceof RunNotice.Signal signal) {
            fields.add("signal", signal.number());
        } else if (notice instanceof RunNotice.Message message) {
            fields.add("message", message.text());
            if (message.stdout()) {
                fields.add("message_to", "stdout");
            }
            if (message.stderr()) {
                fields.add("message_to", "stderr");
            }
        } else if (notice instanceof RunNotice.TimeLimits limits) {
            limits.seconds().forEach(fields::add);
        }
        return fields;
    }
}
