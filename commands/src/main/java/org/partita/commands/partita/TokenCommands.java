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
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.commands.layout.Column;
import org.partita.commands.layout.JsonDocument;
import org.partita.commands.layout.Table;
import org.partita.core.api.Api;
import org.partita.core.api.TokenInfo;
import org.partita.core.api.TokenRequest;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;
import org.partita.core.value.Span;

/** partita token create, list and revoke. */
final class TokenCommands {
    static final Option READ_ONLY = Option.flag("--read-only", "With token create: it can change nothing");
    static final Option EXPIRES = Option.valued(
            "--expires",
            "time",
            "With token create or host invite: how long it lasts, as 90m, 12h, 30d or HH:MM:SS. By default, a token lasts 30d");
    static final Option USER =
            Option.valued("--user", "user", "With token list, for managers, and with changes: this user's");
    static final Option ALL = Option.flag("--all", "With token list, for managers: everyone's");

    private static final Pattern WITH_UNIT = Pattern.compile("(\\d{1,9})\\s*([smhd])");
    static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT);

    private TokenCommands() {}

    static Next create(Call call) {
        Arguments given = call.arguments();
        TokenRequest request = new TokenRequest(
                given.last(PartitaCommand.NAME).orElse(null),
                given.has(READ_ONLY),
                given.last(EXPIRES).map(TokenCommands::seconds).orElse(null));
        call.out()
                .line(call.server()
                        .json(Request.post(Api.TOKENS, request))
                        .required("token")
                        .asText());
        return Next.DONE;
    }

    static Next list(Call call) {
        boolean json = JsonDocument.isAsked(call.arguments());
        Request all = Request.get(Api.TOKENS)
                .with("all", Boolean.toString(call.arguments().has(ALL)));
        TokenInfo.Several answer = call.server()
                .read(
                        call.arguments()
                                .last(USER)
                                .map(user -> all.with("user", user))
                                .orElse(all),
                        TokenInfo.Several.class);
        if (json) {
            JsonDocument.print(call.out(), answer);
        } else {
            Table<TokenInfo> table = table(call.invocation().clock().getZone());
            answer.tokens().forEach(table::add);
            table.print(call.out());
        }
        return Next.DONE;
    }

    /** One that is refused does not stop the others. */
    static Next revoke(Call call, List<String> ids) {
        // These would change the path of the request.
        if (ids.stream().anyMatch(id -> id.matches("\\.{0,2}"))) {
            throw new UsageError("revoke takes ids or names from 'partita token list'");
        }
        int status = 0;
        for (String id : ids) {
            try {
                call
                        .server()
                        .read(Request.delete(Request.member(Api.TOKENS, id)), TokenInfo.Several.class)
                        .tokens()
                        .stream()
                        .skip(1)
                        .forEach(made ->
                                call.out().line("also revoked " + made.id() + ", which " + made.madeBy() + " made"));
            } catch (Refusal refusal) {
                call.complain(refusal.about(id).getMessage());
                status = refusal.code().exitCode();
            }
        }
        return Next.exit(status);
    }

    private static Table<TokenInfo> table(ZoneId zone) {
        LongFunction<String> time = at -> TIME.format(Instant.ofEpochSecond(at).atZone(zone));
        return new Table<>(
                """
                Id           Name         Owner            Access    Created          Expires
                ------------ ------------ ---------------- --------- ---------------- ----------------
                """,
                List.of(
                        Column.left(12, TokenInfo::id),
                        Column.left(12, token -> Objects.requireNonNullElse(token.name(), "--")),
                        Column.left(16, token -> token.user() + "@" + token.host()),
                        Column.left(9, token -> token.readOnly() ? "read-only" : "full"),
                        Column.left(16, token -> time.apply(token.createdAt())),
                        Column.left(16, token -> token.expiresAt() == null ? "never" : time.apply(token.expiresAt()))));
    }

    static long seconds(String text) {
        Matcher parts = WITH_UNIT.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (parts.matches()) {
            return Duration.parse((parts.group(2).equals("d") ? "P" : "PT") + parts.group(1) + parts.group(2))
                    .toSeconds();
        }
        try {
            return Span.parse(text).seconds();
        } catch (Refusal e) {
            throw new UsageError("--expires takes a time such as 90m, 12h, 30d or 01:30:00");
        }
    }
}
