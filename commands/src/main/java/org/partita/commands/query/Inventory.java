package org.partita.commands.query;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.partita.commands.client.Client;
import org.partita.commands.client.Request;
import org.partita.commands.layout.Status;
import org.partita.core.api.Api;
import org.partita.core.cluster.Kind;

/** All the objects of one kind, in the order of their creation. */
public record Inventory(String server, List<Status> objects) {
    public static Inventory of(Client client, Kind kind) {
        return of(client, kind, false);
    }

    /** With onlySettings, the objects have only the attributes that were set. */
    public static Inventory of(Client client, Kind kind, boolean onlySettings) {
        JsonNode answer = client.json(get(Api.collection(kind), onlySettings));
        return new Inventory(
                answer.path("server").asText(),
                answer.path(kind.plural()).valueStream().map(Status::new).toList());
    }

    public static Status one(Client client, Kind kind, String name, boolean onlySettings) {
        return new Status(client.json(get(Request.member(Api.collection(kind), name), onlySettings)));
    }

    private static Request get(String path, boolean onlySettings) {
        return onlySettings ? Request.get(path).with("view", "settings") : Request.get(path);
    }
}
