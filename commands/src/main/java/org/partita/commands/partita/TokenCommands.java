package org.partita.commands.partita;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.layout.JsonOutput;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TextTable;
import org.partita.core.api.Api;
import org.partita.core.api.TokenInfo;
import org.partita.core.api.TokenRequest;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;
import org.partita.core.value.DurationValue;

/** Implements partita token create, list and revoke. */
final class TokenCommands {
    static final Option READ_ONLY = Option.flag("--read-only", "With token create: it can change nothing");
    static final Option EXPIRES = Option.withValue(
            "--expires",
            "time",
            "With token create or host invite: how long it lasts, as 90m, 12h, 30d or HH:MM:SS. By default, a token lasts 30d");
    static final Option USER =
            Option.withValue("--user", "user", "With token list, for managers, and with changes: this user's");
    static final Option ALL = Option.flag("--all", "With token list, for managers: everyone's");

    private static final Pattern WITH_UNIT = Pattern.compile("(\\d{1,9})\\s*([smhd])");
    static final DateTimeFormatter TIME_FORMAT = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT);

    private TokenCommands() {}

    static NextStep create(CommandContext context) {
        Arguments given = context.arguments();
        TokenRequest request = new TokenRequest(
                given.last(PartitaCommand.NAME).orElse(null),
                given.has(READ_ONLY),
                given.last(EXPIRES).map(TokenCommands::parseLifetimeSeconds).orElse(null));
        context.out()
                .line(context.server()
                        .json(ApiRequest.post(Api.TOKENS, request))
                        .required("token")
                        .asText());
        return NextStep.DONE;
    }

    static NextStep list(CommandContext context) {
        ApiRequest all = ApiRequest.get(Api.TOKENS)
                .withQuery("all", Boolean.toString(context.arguments().has(ALL)));
        ApiRequest request = context.arguments()
                .last(USER)
                .map(user -> all.withQuery("user", user))
                .orElse(all);
        JsonOutput.fetchAndPrint(
                context,
                request,
                TokenInfo.Listing.class,
                answer -> table(context.zone()).print(context.out(), answer.tokens()));
        return NextStep.DONE;
    }

    static NextStep revoke(CommandContext context, List<String> ids) {
        // An empty id, "." or ".." would change the path of the request.
        if (ids.stream().anyMatch(id -> id.matches("\\.{0,2}"))) {
            throw new UsageError("revoke takes ids or names from 'partita token list'");
        }
        return context.applyToEach(ids, id -> revokeOne(context, id), Refusal::about);
    }

    private static void revokeOne(CommandContext context, String id) {
        ApiRequest request = ApiRequest.delete(ApiRequest.memberPath(Api.TOKENS, id));
        context.server().read(request, TokenInfo.Listing.class).tokens().stream()
                .skip(1)
                .forEach(
                        made -> context.out().line("also revoked " + made.id() + ", which " + made.madeBy() + " made"));
    }

    private static TextTable<TokenInfo> table(ZoneId zone) {
        LongFunction<String> time =
                at -> TIME_FORMAT.format(Instant.ofEpochSecond(at).atZone(zone));
        return new TextTable<>(
                """
                Id           Name         Owner            Access    Created          Expires
                ------------ ------------ ---------------- --------- ---------------- ----------------
                """,
                List.of(
                        TableColumn.left(12, TokenInfo::id),
                        TableColumn.left(12, token -> Objects.requireNonNullElse(token.name(), "--")),
                        TableColumn.left(16, token -> token.user() + "@" + token.host()),
                        TableColumn.left(9, token -> token.readOnly() ? "read-only" : "full"),
                        TableColumn.left(16, token -> time.apply(token.createdAt())),
                        TableColumn.left(
                                16, token -> token.expiresAt() == null ? "never" : time.apply(token.expiresAt()))));
    }

    static long parseLifetimeSeconds(String text) {
        Matcher parts = WITH_UNIT.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (parts.matches()) {
            return Duration.parse((parts.group(2).equals("d") ? "P" : "PT") + parts.group(1) + parts.group(2))
                    .toSeconds();
        }
        try {
            return DurationValue.parse(text).seconds();
        } catch (Refusal e) {
            throw new UsageError("--expires takes a time such as 90m, 12h, 30d or 01:30:00");
        }
    }
}
