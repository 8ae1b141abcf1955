package org.partita.mom.launch;

import org.partita.core.wire.Notice;

/** Notices as notices.c reads them. */
public final class Notices {
    private Notices() {}

    public static Fields fields(Notice notice) {
        Fields fields = new Fields();
        if (notice instanceof Notice.Signal signal) {
            fields.add("signal", signal.number());
        } else if (notice instanceof Notice.Message message) {
            fields.add("message", message.text());
            if (message.stdout()) {
                fields.add("message_to", "stdout");
            }
            if (message.stderr()) {
                fields.add("message_to", "stderr");
            }
        } else if (notice instanceof Notice.Limits limits) {
            limits.seconds().forEach(fields::add);
        }
        return fields;
    }
}
