package org.partita.server.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.partita.core.error.FatalException;
import org.partita.core.home.FileTrustCheck;

/** Reads libpq's password file, whose lines are HOST:PORT:DATABASE:USER:PASSWORD. */
final class PgpassFile {
    private static final String FIELD = "((?:[^:\\\\]++|\\\\.)*+)";
    private static final Pattern LINE = Pattern.compile("(?!#)" + (FIELD + ":").repeat(4) + FIELD);

    private PgpassFile() {}

    /**
     * As in libpq, the default file is ignored if others have access to it. If the URL names such a file, that is an
     * error.
     */
    static Optional<String> find(DatabaseEndpoint endpoint) {
        return endpoint.parameters().file("passfile", ".pgpass").flatMap(file -> {
            try {
                if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                        .endsWith("------")) {
                    throw new IOException("others have access to it, so run chmod 600 on it");
                }
                return find(new String(Files.readAllBytes(file), UTF_8), endpoint);
            } catch (IOException e) {
                if (endpoint.parameters().find("passfile").isEmpty()) {
                    return Optional.empty();
                }
                throw new FatalException(
                        "cannot use the passfile " + file + " (" + FileTrustCheck.describe(e) + ")", e);
            }
        });
    }

    private static Optional<String> find(String text, DatabaseEndpoint endpoint) {
        List<List<String>> wanted = List.of(
                List.of(endpoint.host(), endpoint.isSocket() ? "localhost" : endpoint.host()),
                List.of(String.valueOf(endpoint.port())),
                List.of(endpoint.parameters().database()),
                List.of(endpoint.parameters().user()));
        return text.lines()
                .map(LINE::matcher)
                .filter(Matcher::lookingAt)
                .filter(line -> IntStream.range(0, wanted.size())
                        .allMatch(i ->
                                line.group(i + 1).equals("*") || wanted.get(i).contains(unescaped(line.group(i + 1)))))
                .map(line -> unescaped(line.group(wanted.size() + 1)))
                .findFirst();
    }

    private static String unescaped(String field) {
        return field.replaceAll("\\\\(.)", "$1");
    }
}
