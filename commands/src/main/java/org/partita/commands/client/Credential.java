package org.partita.commands.client;

import java.util.Map;
import org.partita.commands.invocation.Caller;
import org.partita.core.api.Api;

/** The headers that tell the server who is calling. */
public final class Credential {
    /** Holds a token, for a host with no agent. */
    public static final String TOKEN_VARIABLE = "PARTITA_TOKEN";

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
                Request.encode(String.join(",", caller.groups())),
                Api.HOST_HEADER,
                Request.encode(caller.host())));
    }

    Map<String, String> headers() {
        return headers;
    }
}
