package org.partita.server.local;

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
import org.partita.core.api.Problem;
import org.partita.core.json.Json;
import org.partita.server.trust.Tls;

/** Asks a server one thing at a time. */
final class Enquirer {
    private final URI url;
    private final @Nullable SSLSocketFactory tls;
    private final int timeoutMillis;

    /** An https address needs the certificate of its authority. */
    Enquirer(URI url, Optional<String> ca, Duration patience) {
        this.url = url;
        tls = ca.map(Tls::trusting).orElse(null);
        timeoutMillis = (int) patience.toMillis();
    }

    /** A status, and the JSON that came with it. */
    record Answer(int status, String body) {
        boolean isRefusal() {
            return status >= HttpURLConnection.HTTP_BAD_REQUEST;
        }

        <T> T as(Class<T> type) throws IOException {
            return Json.ANSWERS.readValue(body, type);
        }

        String why() throws IOException {
            return as(Problem.class).why();
        }
    }

    Answer ask(String method, String path, @Nullable String secret) throws IOException {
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
            return new Answer(status, body == null ? "" : new String(body.readAllBytes(), UTF_8));
        }
    }
}
