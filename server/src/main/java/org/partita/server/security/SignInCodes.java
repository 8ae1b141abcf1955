package org.partita.server.security;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.server.state.AuthenticatedCaller;

/** The unused one-time codes of sign-in links. They are kept only in memory, and are lost when the server stops. */
final class SignInCodes {
    static final long LIFETIME_SECONDS = 300;
    static final int MAX_PER_USER = 10;
    private static final int MAX_TOTAL = 10_000;

    /** The user whom a code signs in, and the token with which the code was requested. */
    record Grant(AuthenticatedCaller caller, @Nullable AccessToken parentToken, long expiresAt) {}

    private final Map<String, Grant> byHash = new LinkedHashMap<>();

    /** If the user is at the limit, their oldest code is dropped. */
    String issue(AuthenticatedCaller caller, @Nullable AccessToken parentToken, long now) {
        byHash.values().removeIf(grant -> grant.expiresAt() <= now);
        List<String> own = byHash.entrySet().stream()
                .filter(each -> each.getValue().caller().user().equals(caller.user()))
                .map(Map.Entry::getKey)
                .toList();
        if (own.size() >= MAX_PER_USER) {
            byHash.remove(own.get(0));
        }
        if (byHash.size() >= MAX_TOTAL) {
            throw ErrorCode.TOO_LARGE.about("unused sign-in links may be at most " + MAX_TOTAL);
        }
        String code = ClusterSecrets.randomSecret();
        byHash.put(TokenRegistry.hash(code), new Grant(caller, parentToken, now + LIFETIME_SECONDS));
        return code;
    }

    /** Returns whom a code would sign in, without using it up. */
    Optional<String> userOf(String code) {
        return Optional.ofNullable(byHash.get(TokenRegistry.hash(code)))
                .map(grant -> grant.caller().user());
    }

    Optional<Grant> redeem(String code, long now) {
        return Optional.ofNullable(byHash.remove(TokenRegistry.hash(code))).filter(grant -> now < grant.expiresAt());
    }
}
