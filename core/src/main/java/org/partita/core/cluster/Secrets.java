package org.partita.core.cluster;

import java.util.List;
import java.util.function.Function;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.job.Script;
import org.partita.core.mail.Mailing;
import org.partita.core.mail.Webhook;

/** What an object may hold that belongs in no record and no snapshot. */
public final class Secrets {
    private Secrets() {}

    /** The object without a hook's program, the secrets in URLs, and the arguments of power commands. */
    public static Configured masked(Configured object) {
        if (object instanceof Hook hook) {
            return new Hook(hook.name(), hook.settings(), Script.NONE);
        }
        if (!(object instanceof Server server)) {
            return object;
        }
        Settings settings = masked(server.settings(), Mailing.ALERT_WEBHOOK, Webhook::masked);
        settings = masked(settings, Mailing.MAILER, mailer -> mailer.text().replaceFirst("://.*@", "://***@"));
        for (Attribute<String> command : List.of(PowerSaving.SLEEP_COMMAND, PowerSaving.WAKE_COMMAND)) {
            settings = masked(settings, command, words -> words.replaceFirst(" .*", " ***"));
        }
        return server.with(settings);
    }

    private static <T> Settings masked(Settings settings, Attribute<T> attribute, Function<T, String> mask) {
        return settings.has(attribute) ? settings.with(attribute, mask.apply(settings.get(attribute))) : settings;
    }
}
