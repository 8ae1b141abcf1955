package org.partita.client.http;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.partita.core.api.Api;

/** The headers that tell the server who is calling. */
public final class ClientCredential {

    private final Map<String, String> headers;

    private ClientCredential(Map<String, String> headers) {
        this.headers = headers;
    }

    public static ClientCredential token(String token) {
        return new ClientCredential(Map.of("Authorization", "Bearer " + ApiRequest.encode(token)));
    }

    /** Vouches for a user of this host with the host's own credential. */
    public static ClientCredential onBehalfOf(String hostCredential, String user, List<String> groups, String host) {
        return new ClientCredential(Map.of(
                "Authorization",
                "Bearer " + hostCredential,
                Api.USER_HEADER,
                ApiRequest.encode(user),
                Api.GROUPS_HEADER,
                // Each group ends in a plain comma, so the server can tell the separators from an encoded comma in a
                // name.
                groups.stream().map(group -> ApiRequest.encode(group) + ",").collect(Collectors.joining()),
                Api.HOST_HEADER,
                ApiRequest.encode(host)));
    }

    /** Adds the token of the job that the caller runs inside, if the caller's environment has one. */
    public ClientCredential withJobToken(Map<String, String> environment) {
        String token = environment.getOrDefault(Api.TOKEN_VARIABLE, "");
        Map<String, String> more = new HashMap<>(headers);
        if (token.startsWith(Api.JOB_TOKEN_PREFIX)) {
            more.put(Api.JOB_HEADER, ApiRequest.encode(token));
        }
        return new ClientCredential(more);
    }

    Map<String, String> headers() {
        return headers;
    }
}
