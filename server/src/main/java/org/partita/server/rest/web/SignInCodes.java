package org.partita.server.rest.web;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.server.machine.Caller;
import org.partita.server.store.Secrets;
import org.partita.server.store.Token;
import org.partita.server.store.Tokens;

/** The codes of sign-in links that have yet to be used. They are not stored, and end with the server. */
final class SignInCodes {
    static final long SECONDS = 300;
    static final int MOST_A_USER = 10;
    private static final int MOST = 10_000;

    /** Whom a code signs in, and the token with which they asked for it. */
    record Grant(Caller caller, @Nullable Token maker, long expiresAt) {}

    private final Map<String, Grant> byHash = new LinkedHashMap<>();

    /** A user's oldest code makes room for their newest. */
    String issue(Caller caller, @Nullable Token maker, long now) {
        byHash.values().removeIf(grant -> grant.expiresAt() <= now);
        List<String> own = byHash.entrySet().stream()
                .filter(each -> each.getValue().caller().user().equals(caller.user()))
                .map(Map.Entry::getKey)
                .toList();
        if (own.size() >= MOST_A_USER) {
            byHash.remove(own.get(0));
        }
        if (byHash.size() >= MOST) {
            throw ErrorCode.TOO_LARGE.about("unused sign-in links may be at most " + MOST);
        }
        String code = Secrets.random();
        byHash.put(Tokens.hash(code), new Grant(caller, maker, now + SECONDS));
        return code;
    }

    Optional<Grant> redeem(String code, long now) {
        return Optional.ofNullable(byHash.remove(Tokens.hash(code))).filter(grant -> now < grant.expiresAt());
    }
}
