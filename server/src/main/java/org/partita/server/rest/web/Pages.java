package org.partita.server.rest.web;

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
import org.partita.server.rest.http.Routes;
import org.webjars.WebJarVersionLocator;

/** Serves the dashboard's files from the class path. They hold no data, so anyone may have them. */
public final class Pages {
    /** With trusted types, the browser refuses to parse any text as markup but lit-html's literal templates. */
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
                    + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types lit-html";

    private static final String OWN = "org/partita/server/web/";
    private static final Pattern NAME = Pattern.compile("(?:[a-z]{1,20}/)?[a-z-]{1,40}\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private record Asset(String type, Buffer content, String tag) {}

    private final Map<String, String> libraries;
    private final Map<String, Asset> found = new HashMap<>();

    private Pages(WebJarVersionLocator webJars) {
        libraries = Map.of(
                "lib/lit-html.js", requireNonNull(webJars.fullPath("lit-html", "lit-html.js")),
                "lib/chart.js", requireNonNull(webJars.fullPath("chart.js", "dist/chart.umd.min.js")));
        // A jar that has been read from stays open, and so outlasts an upgrade of the package that deletes it.
        Stream.concat(Stream.of("index.html"), libraries.keySet().stream())
                .forEach(name -> found.computeIfAbsent(name, this::load));
    }

    public static void addTo(Routes routes) {
        Pages pages = new Pages(new WebJarVersionLocator());
        routes.addUndeclared("/", context -> pages.send(context, "index.html"));
        routes.addUndeclared(
                "/web/*", context -> pages.send(context, Objects.requireNonNullElse(context.pathParam("*"), "")));
    }

    private void send(RoutingContext context, String name) {
        Asset asset = found.computeIfAbsent(name, this::load);
        if (asset == null) {
            context.fail(404);
            return;
        }
        HttpServerResponse response = context.etag(asset.tag())
                .response()
                .putHeader(HttpHeaders.CONTENT_TYPE, asset.type() + "; charset=utf-8")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                .putHeader("Content-Security-Policy", POLICY)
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
        try (InputStream in = Pages.class.getResourceAsStream("/" + libraries.getOrDefault(name, OWN + name))) {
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
