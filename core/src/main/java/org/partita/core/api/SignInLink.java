package org.partita.core.api;

import org.partita.core.json.ApiSchema;

/**
 * A link that signs one browser in to the dashboard.
 *
 * @param expiresIn the number of seconds for which the link is valid
 */
@ApiSchema(name = "SignInLink", description = "A link that signs one browser in to the dashboard.")
public record SignInLink(String url, long expiresIn) {}
