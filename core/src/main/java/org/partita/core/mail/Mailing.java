package org.partita.core.mail;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.value.TextList;

/** How the server sends mail, by its own attributes. */
public record Mailing(Settings settings) {
    /** It beats the attribute, so that a trial cluster can load a site's configuration and mail nobody. */
    public static final String MAILER_VARIABLE = "PARTITA_MAILER";

    /** No address can pass for an option, a file or a pipe with sendmail, or end a header. */
    public static final Pattern ADDRESS = Pattern.compile("(?=.{1,254}$)\\w[\\w.+='-]*+(@\\w[\\w.-]*+)?");

    private static final AttributeType<List<String>> VALID_ADDRESSES = AttributeType.LIST.requiring(
            "user[@host][,...], at most 50",
            list -> list.size() <= 50
                    && list.stream().allMatch(name -> MailAddress.of(name).isPresent()));

    /** A job is worth more than its mail, so this takes addresses to which none can be sent. */
    public static final AttributeType<List<String>> ADDRESSES = AttributeType.LIST.requiring(
            VALID_ADDRESSES.expects(),
            list -> list.size() <= 50 && list.stream().allMatch(address -> address.matches("[^-|/].{0,253}")));

    /** Scripts write these in directives, where no shell expands them. */
    private static final Pattern OWNER_VARIABLE = Pattern.compile("\\$(?:USER\\b|LOGNAME\\b|\\{(?:USER|LOGNAME)})");

    public static final Attribute<Mailer> MAILER = Attribute.settable(
                    "mailer", AttributeType.parsed(Mailer.FORMS, Mailer::parse, Mailer::text), "What sends mail")
            .byDefault("/usr/sbin/sendmail");
    public static final Attribute<String> FROM = Attribute.settable(
                    "mail_from", AttributeType.matching("user[@host]", ADDRESS.pattern()), "The sender of its mail")
            .byDefault("adm");
    public static final Attribute<String> DOMAIN = Attribute.settable(
            "mail_domain",
            AttributeType.matching("a domain", "\\w[\\w.-]{0,200}"),
            "Completes each mail address that has no @");

    public static final Attribute<List<String>> ALERT_TO =
            Attribute.settable("alert_mail_to", VALID_ADDRESSES, "Who gets mail about alerts");
    public static final Attribute<Webhook> ALERT_WEBHOOK = Attribute.settable(
                    "alert_webhook",
                    AttributeType.parsed(Webhook.FORM, Webhook::parse, Webhook::text),
                    "Where alerts are posted as JSON")
            .readBy(Role.MANAGER);

    public static List<Attribute<?>> attributes() {
        return List.of(MAILER, FROM, DOMAIN, ALERT_TO, ALERT_WEBHOOK);
    }

    /** A recipient with the owner's name in place of $USER. */
    public static String expanded(String recipient, String owner) {
        return OWNER_VARIABLE.matcher(recipient).replaceAll(Matcher.quoteReplacement(owner));
    }

    /** A line for each of a list of recipients who can get no mail. */
    public static List<String> warnings(String recipients) {
        return TextList.parse(recipients).items().stream()
                .filter(recipient ->
                        MailAddress.of(expanded(recipient, "owner")).isEmpty())
                .map(recipient -> "no mail will go to '" + recipient + "', which is not an address")
                .toList();
    }

    public Mailer mailer() {
        return settings.get(MAILER);
    }

    public String from() {
        return complete(settings.get(FROM));
    }

    public String complete(String address) {
        return settings.find(DOMAIN).map(domain -> inDomain(address, domain)).orElse(address);
    }

    public static String inDomain(String address, String domain) {
        return address.contains("@") ? address : address + "@" + domain;
    }
}
