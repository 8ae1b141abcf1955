package org.partita.commands.qmgr;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.partita.server.config.command.ConfigureObject;
import org.partita.server.state.AuthenticatedCaller;

/**
 * Reads a qmgr script into commands, for a test server that has no REST API. It is in this package because qmgr's
 * parser is package-private.
 */
public final class QmgrFileReader {
    private QmgrFileReader() {}

    public static List<ConfigureObject> read(Path file, AuthenticatedCaller caller) throws IOException {
        DirectiveSplitter directiveSplitter = new DirectiveSplitter();
        return Files.readAllLines(file).stream()
                .flatMap(line -> directiveSplitter.accept(line).stream())
                .flatMap(text -> commands((QmgrDirective.OnObjects) QmgrDirectiveParser.parse(text), caller))
                .toList();
    }

    private static Stream<ConfigureObject> commands(QmgrDirective.OnObjects directive, AuthenticatedCaller caller) {
        ConfigureObject.Verb verb = switch (directive.verb()) {
            case CREATE -> ConfigureObject.Verb.CREATE;
            case SET, UNSET -> ConfigureObject.Verb.CHANGE;
            default -> throw new IllegalArgumentException(directive.toString());
        };
        List<String> names = directive.names().isEmpty() ? List.of("default") : directive.names();
        return names.stream().map(name -> new ConfigureObject(caller, verb, directive.kind(), name, directive.edits()));
    }
}
