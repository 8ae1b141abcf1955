package org.partita.commands.partita;

import java.time.Instant;
import java.util.List;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.layout.JsonOutput;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TextTable;
import org.partita.core.api.Api;
import org.partita.core.api.HostInfo;
import org.partita.core.api.HostInvitation;
import org.partita.core.syntax.UsageError;

/** Implements partita host invite, uninvite, list and revoke. */
final class HostCommands {
    private HostCommands() {}

    static NextStep invite(CommandContext context) {
        HostInvitation.CreateRequest request = new HostInvitation.CreateRequest(
                context.arguments().last(PartitaCommand.NAME).orElse(null),
                context.arguments()
                        .last(TokenCommands.EXPIRES)
                        .map(TokenCommands::parseLifetimeSeconds)
                        .orElse(null));
        HostInvitation invitation =
                context.server().read(ApiRequest.post(Api.INVITATIONS, request), HostInvitation.class);
        // The shell's echo starts no process, so the token does not appear in any arguments that ps could show.
        context.out()
                .line("echo " + invitation.token() + " | partita join " + quoted(invitation.url()) + " --token - --ca "
                        + invitation.ca()
                        + (invitation.failover().isEmpty()
                                ? ""
                                : " --failover " + quoted(String.join(",", invitation.failover())))
                        + (invitation.name() == null ? "" : " --name " + invitation.name()));
        return NextStep.DONE;
    }

    /** Quotes URLs with brackets, as around an IPv6 address, because a shell treats those as a glob pattern. */
    private static String quoted(String urls) {
        return urls.contains("[") ? "'" + urls + "'" : urls;
    }

    static NextStep uninvite(CommandContext context) {
        context.server().json(ApiRequest.delete(Api.INVITATIONS));
        return NextStep.DONE;
    }

    static NextStep list(CommandContext context) {
        TextTable<HostInfo> table = new TextTable<>(
                """
                Host             State   Joined           Connected moms
                ---------------- ------- ---------------- --------------
                """,
                List.of(
                        TableColumn.left(16, HostInfo::name),
                        TableColumn.left(
                                7,
                                host -> host.revokedAt() != null ? "revoked" : host.isServer() ? "server" : "joined"),
                        TableColumn.left(
                                16,
                                host -> TokenCommands.TIME_FORMAT.format(
                                        Instant.ofEpochSecond(host.joinedAt()).atZone(context.zone()))),
                        TableColumn.left(14, host -> host.nodes().isEmpty() ? "--" : String.join(",", host.nodes()))));
        JsonOutput.fetchAndPrint(
                context,
                ApiRequest.get(Api.HOSTS),
                HostInfo.Listing.class,
                answer -> table.print(context.out(), answer.hosts()));
        return NextStep.DONE;
    }

    static NextStep revoke(CommandContext context, List<String> names) {
        // An empty name, "." or ".." would change the path of the request.
        if (names.stream().anyMatch(name -> name.matches("\\.{0,2}"))) {
            throw new UsageError("revoke takes names from 'partita host list'");
        }
        return context.applyToEach(
                names,
                name -> context.server().json(ApiRequest.delete(ApiRequest.memberPath(Api.HOSTS, name))),
                (refusal, name) -> refusal);
    }
}
