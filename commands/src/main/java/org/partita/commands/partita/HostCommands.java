package org.partita.commands.partita;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.commands.layout.Column;
import org.partita.commands.layout.JsonDocument;
import org.partita.commands.layout.Table;
import org.partita.core.api.Api;
import org.partita.core.api.HostInfo;
import org.partita.core.api.Invitation;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.UsageError;

/** partita host invite, uninvite, list and revoke. */
final class HostCommands {
    private HostCommands() {}

    static Next invite(Call call) {
        Invitation.Wanted wanted = new Invitation.Wanted(
                call.arguments().last(PartitaCommand.NAME).orElse(null),
                call.arguments()
                        .last(TokenCommands.EXPIRES)
                        .map(TokenCommands::seconds)
                        .orElse(null));
        Invitation made = call.server().read(Request.post(Api.INVITATIONS, wanted), Invitation.class);
        // A shell's echo starts no process, so the token is in no arguments that ps could show.
        call.out()
                .line("echo " + made.token() + " | partita join " + quoted(made.url()) + " --token - --ca " + made.ca()
                        + (made.failover().isEmpty() ? "" : " --failover " + quoted(String.join(",", made.failover())))
                        + (made.name() == null ? "" : " --name " + made.name()));
        return Next.DONE;
    }

    /** Brackets, as around an IPv6 address, are a pattern to a shell. */
    private static String quoted(String urls) {
        return urls.contains("[") ? "'" + urls + "'" : urls;
    }

    static Next uninvite(Call call) {
        call.server().json(Request.delete(Api.INVITATIONS));
        return Next.DONE;
    }

    static Next list(Call call) {
        boolean json = JsonDocument.isAsked(call.arguments());
        HostInfo.All answer = call.server().read(Request.get(Api.HOSTS), HostInfo.All.class);
        if (json) {
            JsonDocument.print(call.out(), answer);
            return Next.DONE;
        }
        ZoneId zone = call.invocation().clock().getZone();
        Table<HostInfo> table = new Table<>(
                """
                Host             State   Joined           Connected moms
                ---------------- ------- ---------------- --------------
                """,
                List.of(
                        Column.left(16, HostInfo::name),
                        Column.left(
                                7,
                                host -> host.revokedAt() != null ? "revoked" : host.isServer() ? "server" : "joined"),
                        Column.left(
                                16,
                                host -> TokenCommands.TIME.format(
                                        Instant.ofEpochSecond(host.joinedAt()).atZone(zone))),
                        Column.left(14, host -> host.nodes().isEmpty() ? "--" : String.join(",", host.nodes()))));
        answer.hosts().forEach(table::add);
        table.print(call.out());
        return Next.DONE;
    }

    /** One that is refused does not stop the others. */
    static Next revoke(Call call, List<String> names) {
        // These would change the path of the request.
        if (names.stream().anyMatch(name -> name.matches("\\.{0,2}"))) {
            throw new UsageError("revoke takes names from 'partita host list'");
        }
        int status = 0;
        for (String name : names) {
            try {
                call.server().json(Request.delete(Request.member(Api.HOSTS, name)));
            } catch (Refusal refusal) {
                call.complain(refusal.getMessage());
                status = refusal.code().exitCode();
            }
        }
        return Next.exit(status);
    }
}
