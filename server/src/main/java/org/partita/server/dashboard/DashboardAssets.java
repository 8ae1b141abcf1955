package org.partita.server.dashboard;

import static java.util.Objects.requireNonNull;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.server.http.RestRouteRegistry;
import org.webjars.WebJarVersionLocator;

/**
 * Serves the dashboard's static files from the class path. They contain no cluster data, so they need no credential.
 */
public final class DashboardAssets {
    /** With trusted types, the browser refuses to parse any text as markup but lit-html's literal templates. */
    private static final String CONTENT_SECURITY_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                    + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types lit-html";

    private static final String RESOURCE_DIRECTORY = "org/partita/server/web/";
    private static final Pattern NAME = Pattern.compile("(?:[a-z]{1,20}/)?[a-z-]{1,40}\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private record Asset(String type, Buffer content, String etag) {}

    private final Map<String, String> libraries;
    private final Map<String, Asset> cache = new HashMap<>();

    private DashboardAssets(WebJarVersionLocator webJars) {
        libraries = Map.of(
                "lib/lit-html.js", requireNonNull(webJars.fullPath("lit-html", "lit-html.js")),
                "lib/chart.js", requireNonNull(webJars.fullPath("chart.js", "dist/chart.umd.min.js")));
        // Reading from each jar now keeps it open, so it stays readable after a package upgrade deletes it.
        Stream.concat(Stream.of("index.html"), libraries.keySet().stream())
                .forEach(name -> cache.computeIfAbsent(name, this::load));
    }

    public static void addTo(RestRouteRegistry routes) {
        DashboardAssets assets = new DashboardAssets(new WebJarVersionLocator());
        routes.addUndeclared("/", context -> assets.send(context, "index.html"));
        routes.addUndeclared(
                "/web/*", context -> assets.send(context, Objects.requireNonNullElse(context.pathParam("*"), "")));
    }

    private void send(RoutingContext context, String name) {
        Asset asset = cache.computeIfAbsent(name, this::load);
        if (asset == null) {
            context.fail(404);
            return;
        }
        HttpServerResponse response = context.etag(asset.etag())
                .response()
                .putHeader(HttpHeaders.CONTENT_TYPE, asset.type() + "; charset=utf-8")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                .putHeader("Content-Security-Policy", CONTENT_SECURITY_POLICY)
                .putHeader("Cross-Origin-Opener-Policy", "same-origin")
                .putHeader("Referrer-Policy", "no-referrer")
                .putHeader("X-Content-Type-Options", "nosniff");
        if (context.isFresh()) {
            response.setStatusCode(304).end();
        } else {
            response.end(asset.content());
        }
    }

    private @Nullable Asset load(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return null;
        }
        try (InputStream in = DashboardAssets.class.getResourceAsStream(
                "/" + libraries.getOrDefault(name, RESOURCE_DIRECTORY + name))) {
            if (in == null) {
                return null;
            }
            byte[] bytes = in.readAllBytes();
            return new Asset(
                    requireNonNull(TYPES.get(parts.group(1))),
                    Buffer.buffer(bytes),
                    UUID.nameUUIDFromBytes(bytes).toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
