package org.partita.commands.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jline.keymap.KeyMap;
import org.jline.reader.Binding;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.History;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.Reference;
import org.jline.reader.UserInterruptException;
import org.partita.client.http.ServerUnreachableException;
import org.partita.commands.command.CommandContext;
import org.partita.core.attribute.Attribute;
import org.partita.core.cluster.ObjectKind;

/** The interactive session: line editing, completion and a history that is kept in the caller's home directory. */
final class InteractivePrompt {
    /** Lines that match are not saved, because other users may be able to read the history file. */
    private static final Pattern SECRET = Pattern.compile("(?i)(alert_webhook|power_\\w+_command)\\s*=");

    private static final int HISTORY_LINES = 500;
    private static final int MAX_HISTORY_BYTES = 1 << 20;

    private final CommandContext context;
    private final Optional<String> historyFile;

    InteractivePrompt(CommandContext context) {
        this.context = context;
        this.historyFile = Optional.ofNullable(
                        context.invocation().environment().get("HOME"))
                .map(home -> home + "/.pbs_qmgr_history");
    }

    void run(QmgrSession session) {
        try (JLineTerminalAdapter terminal = new JLineTerminalAdapter(context.invocation())) {
            LineReader editor = editor(terminal);
            loadHistory(editor.getHistory());
            try {
                while (!session.isFinished()) {
                    readAndRunLine(session, terminal, editor);
                }
            } catch (EndOfFileException end) {
                session.cancel();
            } finally {
                saveHistory(editor.getHistory());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void readAndRunLine(QmgrSession session, JLineTerminalAdapter terminal, LineReader editor) {
        try {
            String typed = terminal.readInRawMode(() -> editor.readLine(session.isContinued() ? "> " : "Qmgr: "));
            (session.isContinued() ? typed : PromptHistoryCommands.apply(typed, editor.getHistory(), context))
                    .lines()
                    .forEach(session::accept);
        } catch (UserInterruptException interrupt) {
            session.cancel();
        } catch (ServerUnreachableException e) {
            context.printError(
                    "cannot connect to server " + context.server().serverName() + " (" + e.getMessage() + ")");
        }
    }

    private static LineReader editor(JLineTerminalAdapter terminal) {
        LineReader editor = LineReaderBuilder.builder()
                .terminal(terminal)
                .completer(
                        (reader, line, candidates) -> completions(line.words().subList(0, line.wordIndex()))
                                .forEach(word -> candidates.add(new Candidate(word))))
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .variable(LineReader.HISTORY_SIZE, HISTORY_LINES)
                .variable(LineReader.HISTORY_IGNORE, "!*")
                .variable(LineReader.BLINK_MATCHING_PAREN, 0)
                .build();
        editor.getKeyMaps().values().forEach(InteractivePrompt::rebind);
        return editor;
    }

    private static void rebind(KeyMap<Binding> keys) {
        keys.bind(new Reference(LineReader.INTERRUPT), KeyMap.ctrl('C'));
        // A terminal may send an arrow key in either of two forms, and JLine binds only one.
        for (char arrow : "ABCD".toCharArray()) {
            Optional.ofNullable(keys.getBound("\033O" + arrow)).ifPresent(action -> keys.bind(action, "\033[" + arrow));
        }
        // The external editor is unbound because it would open files as the agent, not as the caller.
        Binding externalEditor = new Reference(LineReader.EDIT_AND_EXECUTE_COMMAND);
        keys.getBoundKeys().forEach((key, action) -> {
            if (action.equals(externalEditor)) {
                keys.unbind(key);
            }
        });
    }

    /** Returns the words that can follow the given ones. */
    static List<String> completions(List<String> before) {
        return switch (before.size()) {
            case 0 ->
                Arrays.stream(DirectiveVerb.values()).map(DirectiveVerb::word).toList();
            case 1 ->
                Arrays.stream(ObjectKind.values()).map(ObjectKind::keyword).toList();
            default ->
                QmgrDirectiveParser.kind(before.get(1)).stream()
                        .flatMap(kind -> kind.table().all().stream())
                        .map(Attribute::name)
                        .toList();
        };
    }

    private void loadHistory(History history) {
        historyFile.ifPresent(path -> {
            try {
                new String(context.invocation().readFile(path, MAX_HISTORY_BYTES), UTF_8)
                        .lines()
                        .forEach(history::add);
            } catch (IOException noHistoryYet) {
                // There is no history file before the first session.
            }
        });
    }

    private void saveHistory(History history) {
        StringBuilder lines = new StringBuilder();
        history.forEach(entry -> {
            if (!SECRET.matcher(entry.line()).find()) {
                lines.append(entry.line()).append('\n');
            }
        });
        historyFile.ifPresent(path -> {
            try {
                context.invocation().writeFile(path, lines.toString().getBytes(UTF_8));
            } catch (IOException e) {
                context.printError("cannot save the history in " + path + ": " + e.getMessage());
            }
        });
    }
}
