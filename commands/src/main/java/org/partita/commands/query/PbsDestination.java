package org.partita.commands.query;

import java.util.stream.Stream;
import org.partita.client.http.ApiClient;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.qsub.ServerNames;

/** An operand of the form name, name@server or @server. Each part may be empty. */
public record PbsDestination(String name, String server) {
    public static PbsDestination parse(String text) {
        int at = text.indexOf('@');
        return at < 0
                ? new PbsDestination(text, "")
                : new PbsDestination(text.substring(0, at), text.substring(at + 1));
    }

    /** Returns the name, after checking that the operand refers to this server. */
    public String nameOnThisServer(ApiClient client) {
        requireThisServer(client, server);
        return name;
    }

    public static boolean isThisServer(ApiClient client, String given) {
        return given.isEmpty() || ServerNames.refersTo(given, client.serverName());
    }

    /** Whether the id of a job or a reservation names no server but this one. */
    public static boolean belongsToThisServer(ApiClient client, String id) {
        String[] parts = id.split("[.@]", 2);
        return parts.length < 2 || Stream.of(parts[1].split("@", -1)).allMatch(name -> isThisServer(client, name));
    }

    public static void requireThisServer(ApiClient client, String given) {
        if (!isThisServer(client, given)) {
            throw new Refusal(
                    ErrorCode.BAD_HOST,
                    "cannot connect to server " + given,
                    "this cluster's server is " + client.serverName());
        }
    }
}
