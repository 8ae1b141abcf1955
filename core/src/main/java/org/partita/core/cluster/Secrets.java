package org.partita.core.cluster;

import org.partita.core.attribute.Settings;
import org.partita.core.job.Script;
import org.partita.core.mail.Mailer;
import org.partita.core.mail.Mailing;

/** What an object may hold that belongs in no record and no snapshot. */
public final class Secrets {
    private Secrets() {}

    /** The object without a hook's program, the webhook's path and credentials, and the mail server's account. */
    public static Configured masked(Configured object) {
        if (object instanceof Hook hook) {
            return new Hook(hook.name(), hook.settings(), Script.NONE);
        }
        if (!(object instanceof Server server)) {
            return object;
        }
        Settings settings = server.settings()
                .find(Mailing.ALERT_WEBHOOK)
                .map(webhook -> server.settings().with(Mailing.ALERT_WEBHOOK, webhook.masked()))
                .orElse(server.settings());
        return server.with(
                server.mailing().mailer() instanceof Mailer.Smtp smtp
                        ? settings.with(Mailing.MAILER, smtp.text().replaceFirst("://.*@", "://***@"))
                        : settings);
    }
}
