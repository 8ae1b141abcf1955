package org.partita.commands.client;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.partita.commands.invocation.Caller;
import org.partita.core.api.Api;

/** The headers that tell the server who is calling. */
public final class Credential {

    private final Map<String, String> headers;

    private Credential(Map<String, String> headers) {
        this.headers = headers;
    }

    public static Credential token(String token) {
        return new Credential(Map.of("Authorization", "Bearer " + Request.encode(token)));
    }

    public static Credential vouching(String hostCredential, Caller caller) {
        return new Credential(Map.of(
                "Authorization",
                "Bearer " + hostCredential,
                Api.USER_HEADER,
                Request.encode(caller.user()),
                Api.GROUPS_HEADER,
                // With a comma after each, the server can tell these from one that is in a name.
                caller.groups().stream()
                        .map(group -> Request.encode(group) + ",")
                        .collect(Collectors.joining()),
                Api.HOST_HEADER,
                Request.encode(caller.host())));
    }

    /** Says which job the caller is inside, if their environment shows one. */
    public Credential within(Map<String, String> environment) {
        String token = environment.getOrDefault(Api.TOKEN_VARIABLE, "");
        Map<String, String> more = new HashMap<>(headers);
        if (token.startsWith(Api.JOB_TOKEN_PREFIX)) {
            more.put(Api.JOB_HEADER, Request.encode(token));
        }
        return new Credential(more);
    }

    Map<String, String> headers() {
        return headers;
    }
}
