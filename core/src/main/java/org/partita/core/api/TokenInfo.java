package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is told of a token. Times are seconds since 1970.
 *
 * @param madeBy the id of the token that made it, with which it is revoked
 * @param token the secret, only in the answer that makes it
 */
public record TokenInfo(
        String id,
        @Nullable String name,
        String user,
        String host,
        boolean readOnly,
        long createdAt,
        @Nullable Long expiresAt,
        @Nullable String madeBy,
        @Nullable String token) {
    /** Those that are listed, or were revoked, oldest first. */
    public record Several(List<TokenInfo> tokens) {}
}
