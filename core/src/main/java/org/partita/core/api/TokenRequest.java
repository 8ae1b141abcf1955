package org.partita.core.api;

import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The request body that creates a token.
 *
 * @param expiresIn its lifetime in seconds; the default is 30 days, or less if the requesting token expires sooner
 */
@ApiSchema(name = "TokenRequest", description = "The body that makes a token.")
public record TokenRequest(
        @Nullable String name, boolean readOnly, @Nullable Long expiresIn) {}
