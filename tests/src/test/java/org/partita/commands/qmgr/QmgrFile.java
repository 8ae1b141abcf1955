package org.partita.commands.qmgr;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.partita.server.machine.Caller;
import org.partita.server.machine.config.Configure;

/** Reads a file with qmgr's own parser, which is private to this package, for a server that has no REST API. */
public final class QmgrFile {
    private QmgrFile() {}

    public static List<Configure> read(Path file, Caller caller) throws IOException {
        Statements statements = new Statements();
        return Files.readAllLines(file).stream()
                .flatMap(line -> statements.accept(line).stream())
                .flatMap(text -> commands((Directive.OnObjects) DirectiveParser.parse(text), caller))
                .toList();
    }

    private static Stream<Configure> commands(Directive.OnObjects directive, Caller caller) {
        Configure.Verb verb = switch (directive.verb()) {
            case CREATE -> Configure.Verb.CREATE;
            case SET, UNSET -> Configure.Verb.CHANGE;
            default -> throw new IllegalArgumentException(directive.toString());
        };
        List<String> names = directive.names().isEmpty() ? List.of("default") : directive.names();
        return names.stream().map(name -> new Configure(caller, verb, directive.kind(), name, directive.edits()));
    }
}
