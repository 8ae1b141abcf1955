package org.partita.commands.query;

import java.util.stream.Stream;
import org.partita.commands.client.Client;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.qsub.ServerNames;

/** An operand of the form name, name@server or @server. Each part may be empty. */
public record Destination(String name, String server) {
    public static Destination parse(String text) {
        int at = text.indexOf('@');
        return at < 0 ? new Destination(text, "") : new Destination(text.substring(0, at), text.substring(at + 1));
    }

    /** The name, once it is certain that the server meant is this one. */
    public String nameOn(Client client) {
        requireServer(client, server);
        return name;
    }

    public static boolean isServer(Client client, String given) {
        return given.isEmpty() || ServerNames.means(given, client.serverName());
    }

    /** Whether the id of a job or a reservation names no server but this one. */
    public static boolean isOfServer(Client client, String id) {
        String[] parts = id.split("[.@]", 2);
        return parts.length < 2 || Stream.of(parts[1].split("@", -1)).allMatch(name -> isServer(client, name));
    }

    public static void requireServer(Client client, String given) {
        if (!isServer(client, given)) {
            throw new Refusal(
                    ErrorCode.BAD_HOST,
                    "cannot connect to server " + given,
                    "this cluster's server is " + client.serverName());
        }
    }
}
