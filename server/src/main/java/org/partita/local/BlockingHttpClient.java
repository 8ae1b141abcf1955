package org.partita.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ProblemDetails;
import org.partita.core.json.Json;
import org.partita.server.security.tls.BlockingTlsClient;

/** Sends HTTP requests to a server, one at a time. */
final class BlockingHttpClient {
    private final URI url;
    private final @Nullable SSLSocketFactory tls;
    private final int timeoutMillis;

    /** An https URL needs the certificate of its CA. */
    BlockingHttpClient(URI url, Optional<String> ca, Duration timeout) {
        this.url = url;
        tls = ca.map(BlockingTlsClient::socketFactoryTrusting).orElse(null);
        timeoutMillis = (int) timeout.toMillis();
    }

    /** An HTTP status and the JSON body. */
    record Response(int status, String body) {
        boolean isError() {
            return status >= HttpURLConnection.HTTP_BAD_REQUEST;
        }

        <T> T bodyAs(Class<T> type) throws IOException {
            return Json.RESPONSE_READER.readValue(body, type);
        }

        String errorMessage() throws IOException {
            return bodyAs(ProblemDetails.class).message();
        }
    }

    Response send(String method, String path, @Nullable String secret) throws IOException {
        HttpURLConnection request =
                (HttpURLConnection) url.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
        if (request instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(requireNonNull(tls));
            Optional.ofNullable(secret)
                    .ifPresent(bearer -> request.setRequestProperty("Authorization", "Bearer " + bearer));
        }
        request.setRequestMethod(method);
        request.setConnectTimeout(timeoutMillis);
        request.setReadTimeout(timeoutMillis);
        int status = request.getResponseCode();
        try (InputStream body =
                status < HttpURLConnection.HTTP_BAD_REQUEST ? request.getInputStream() : request.getErrorStream()) {
            return new Response(status, body == null ? "" : new String(body.readAllBytes(), UTF_8));
        }
    }
}
