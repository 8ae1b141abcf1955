package org.partita.core.api;

import org.jspecify.annotations.Nullable;

/**
 * The body that makes a token.
 *
 * @param expiresIn seconds from now; absent, it lasts as long as the credential that asks for it
 */
public record TokenRequest(
        @Nullable String name, boolean readOnly, @Nullable Long expiresIn) {}
