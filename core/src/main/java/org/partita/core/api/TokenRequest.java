package org.partita.core.api;

import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The body that makes a token.
 *
 * @param expiresIn seconds from now; absent, 30 days, or less if the token that asks for it expires sooner
 */
@ApiSchema(name = "TokenRequest", description = "The body that makes a token.")
public record TokenRequest(
        @Nullable String name, boolean readOnly, @Nullable Long expiresIn) {}
