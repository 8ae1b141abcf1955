package org.partita.core.cluster;

import java.util.List;
import java.util.function.Function;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.job.Script;
import org.partita.core.mail.MailSettings;
import org.partita.core.mail.WebhookUrl;

/** Masks the secrets in configuration objects, which must not appear in any record or snapshot. */
public final class SecretMasker {
    private SecretMasker() {}

    /** Returns the object without a hook's program, the secrets in URLs, or the arguments of power commands. */
    public static ConfigObject masked(ConfigObject object) {
        if (object instanceof Hook hook) {
            return new Hook(hook.name(), hook.settings(), Script.NONE);
        }
        if (!(object instanceof Server server)) {
            return object;
        }
        Settings settings = masked(server.settings(), MailSettings.ALERT_WEBHOOK, WebhookUrl::masked);
        settings = masked(settings, MailSettings.MAILER, mailer -> mailer.text().replaceFirst("://.*@", "://***@"));
        for (Attribute<String> command : List.of(PowerSavingSettings.SLEEP_COMMAND, PowerSavingSettings.WAKE_COMMAND)) {
            settings = masked(settings, command, words -> words.replaceFirst(" .*", " ***"));
        }
        return server.with(settings);
    }

    private static <T> Settings masked(Settings settings, Attribute<T> attribute, Function<T, String> mask) {
        return settings.has(attribute) ? settings.with(attribute, mask.apply(settings.get(attribute))) : settings;
    }
}
