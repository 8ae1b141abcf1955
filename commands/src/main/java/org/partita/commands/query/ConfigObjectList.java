package org.partita.commands.query;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.commands.layout.ApiObject;
import org.partita.core.api.Api;
import org.partita.core.cluster.ObjectKind;

/** All the objects of one kind, in the order of their creation. */
public record ConfigObjectList(String server, List<ApiObject> objects) {
    public static ConfigObjectList fetch(ApiClient client, ObjectKind kind) {
        return fetch(client, kind, false);
    }

    /** Fetches the objects. With onlySettings, they have only the attributes that were explicitly set. */
    public static ConfigObjectList fetch(ApiClient client, ObjectKind kind, boolean onlySettings) {
        JsonNode answer = client.json(get(Api.collectionPath(kind), onlySettings));
        return new ConfigObjectList(
                answer.path("server").asText(),
                answer.path(kind.plural()).valueStream().map(ApiObject::new).toList());
    }

    public static ApiObject fetchOne(ApiClient client, ObjectKind kind, String name, boolean onlySettings) {
        return new ApiObject(client.json(get(ApiRequest.memberPath(Api.collectionPath(kind), name), onlySettings)));
    }

    private static ApiRequest get(String path, boolean onlySettings) {
        return onlySettings ? ApiRequest.get(path).withQuery("view", "settings") : ApiRequest.get(path);
    }
}
