package org.partita.server.security;

import org.jspecify.annotations.Nullable;
import org.partita.core.api.TokenInfo;
import org.partita.server.state.AuthenticatedCaller;

/**
 * A bearer token without its secret.
 *
 * @param sha256 the hash of the secret, in hexadecimal
 * @param madeBy the hash of the token that created it
 */
public record AccessToken(
        String sha256,
        @Nullable String name,
        AuthenticatedCaller owner,
        boolean readOnly,
        long createdAt,
        @Nullable Long expiresAt,
        @Nullable String madeBy) {
    private static final int ID_LENGTH = 12;

    public String id() {
        return idOf(sha256);
    }

    public boolean isValidAt(long time) {
        return expiresAt == null || time < expiresAt;
    }

    public boolean isOwnedBy(String user) {
        return owner.user().equals(user);
    }

    public TokenInfo info(@Nullable String secret) {
        return new TokenInfo(
                id(),
                name,
                owner.user(),
                owner.host(),
                readOnly,
                createdAt,
                expiresAt,
                madeBy == null ? null : idOf(madeBy),
                secret);
    }

    private static String idOf(String sha256) {
        return sha256.substring(0, ID_LENGTH);
    }
}
