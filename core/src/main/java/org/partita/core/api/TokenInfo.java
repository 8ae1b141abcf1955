package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The description of an API token. Times are seconds since 1970.
 *
 * @param madeBy the id of the token that created this one; revoking that token revokes this one too
 * @param token the secret, present only in the response that creates the token
 */
@ApiSchema(name = "TokenInfo", description = "A token and its terms. Times are seconds since 1970.")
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
    @ApiSchema(
            name = "TokenInfoSeveral",
            description = "The tokens that are listed, or were revoked, the oldest first.")
    public record Listing(List<TokenInfo> tokens) {}
}
