package org.partita.core.api;

/**
 * A link that signs one browser in to the dashboard.
 *
 * @param expiresIn the seconds for which it works
 */
public record SignInLink(String url, long expiresIn) {}
