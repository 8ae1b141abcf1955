package org.partita.core.mail;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.value.TextList;

/** The server's attributes for sending mail and alerts. */
public record MailSettings(Settings settings) {
    /**
     * This environment variable overrides the mailer attribute, so that a trial cluster can load a site's configuration
     * without mailing anyone.
     */
    public static final String MAILER_VARIABLE = "PARTITA_MAILER";

    /**
     * Matches a safe address: one that sendmail cannot take for an option, a file or a pipe, and that cannot end a
     * header.
     */
    public static final Pattern ADDRESS = Pattern.compile("(?=.{1,254}$)\\w[\\w.+='-]*+(@\\w[\\w.-]*+)?");

    private static final AttributeType<List<String>> VALID_ADDRESSES = AttributeType.LIST.requiring(
            "user[@host][,...], at most 50",
            list -> list.size() <= 50
                    && list.stream().allMatch(name -> MailAddress.of(name).isPresent()));

    /**
     * Also accepts addresses to which no mail can be sent, because a bad address should not cause a job to be refused.
     */
    public static final AttributeType<List<String>> LENIENT_ADDRESSES = AttributeType.LIST.requiring(
            VALID_ADDRESSES.syntaxHelp(),
            list -> list.size() <= 50 && list.stream().allMatch(address -> address.matches("[^-|/].{0,253}")));

    /** Matches $USER and $LOGNAME. Scripts write these in directives, where no shell expands them. */
    private static final Pattern OWNER_VARIABLE = Pattern.compile("\\$(?:USER\\b|LOGNAME\\b|\\{(?:USER|LOGNAME)})");

    public static final Attribute<Mailer> MAILER = Attribute.settable(
                    "mailer", AttributeType.parsed(Mailer.SYNTAX, Mailer::parse, Mailer::text), "What sends mail")
            .withDefault("/usr/sbin/sendmail");
    public static final Attribute<String> FROM = Attribute.settable(
                    "mail_from", AttributeType.matching("user[@host]", ADDRESS.pattern()), "The sender of its mail")
            .withDefault("adm");
    public static final Attribute<String> DOMAIN = Attribute.settable(
            "mail_domain",
            AttributeType.matching("a domain", "\\w[\\w.-]{0,200}"),
            "Completes each mail address that has no @");

    public static final Attribute<List<String>> ALERT_TO =
            Attribute.settable("alert_mail_to", VALID_ADDRESSES, "Who gets mail about alerts");
    public static final Attribute<WebhookUrl> ALERT_WEBHOOK = Attribute.settable(
                    "alert_webhook",
                    AttributeType.parsed(WebhookUrl.SYNTAX, WebhookUrl::parse, WebhookUrl::text),
                    "Where alerts are posted as JSON")
            .readBy(Role.MANAGER);

    public static List<Attribute<?>> attributes() {
        return List.of(MAILER, FROM, DOMAIN, ALERT_TO, ALERT_WEBHOOK);
    }

    /** Returns the recipient with the owner's name in place of $USER or $LOGNAME. */
    public static String expandOwnerVariable(String recipient, String owner) {
        return OWNER_VARIABLE.matcher(recipient).replaceAll(Matcher.quoteReplacement(owner));
    }

    /** Returns a warning for each recipient in a list to whom no mail can be sent. */
    public static List<String> warnings(String recipients) {
        return TextList.parse(recipients).items().stream()
                .filter(recipient ->
                        MailAddress.of(expandOwnerVariable(recipient, "owner")).isEmpty())
                .map(recipient -> "no mail will go to '" + recipient + "', which is not an address")
                .toList();
    }

    public Mailer mailer() {
        return settings.get(MAILER);
    }

    public String from() {
        return withDefaultDomain(settings.get(FROM));
    }

    public String withDefaultDomain(String address) {
        return settings.find(DOMAIN).map(domain -> withDomain(address, domain)).orElse(address);
    }

    public static String withDomain(String address, String domain) {
        return address.contains("@") ? address : address + "@" + domain;
    }
}
