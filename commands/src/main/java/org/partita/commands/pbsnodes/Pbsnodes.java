package org.partita.commands.pbsnodes;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.OutputFormat;
import org.partita.commands.layout.TerminalText;
import org.partita.commands.query.ConfigObjectList;
import org.partita.commands.query.PbsDestination;
import org.partita.core.api.Api;
import org.partita.core.api.ConfigEditRequest;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;

/**
 * The pbsnodes command, which shows nodes or changes their state and comment. A failure for one name does not stop the
 * others.
 */
public final class Pbsnodes extends CliCommand {
    static final Option ALL = Option.flag("-a", "Show every host");
    static final Option BY_NODE = Option.flag("-v", "Go by nodes instead of hosts");
    static final Option NODES_OF_HOST = Option.flag("-H", "Show each node of the hosts named");
    static final Option SUMMARY = Option.flag("-S", "Show one line each");
    static final Option JOBS = Option.flag("-j", "With -S, show jobs and what is free");
    static final Option UNCUT = Option.flag("-L", "With -S, cut no column");
    static final Option UNUSABLE = Option.flag("-l", "List the hosts that are down or offline");
    static final Option OFFLINE = Option.flag("-o", "Start no more jobs on the hosts named");
    static final Option RESUME = Option.flag("-r", "Undo -o");
    static final Option CLEAR = Option.flag("-c", "The same as -r");
    static final Option COMMENT = Option.withValue("-C", "COMMENT", "Set their comment; an empty one removes it");
    static final Option SERVER = Option.withValue("-s", "SERVER", "The server, which must be this cluster's");

    private static final List<Option> MARKING = List.of(OFFLINE, RESUME, CLEAR, COMMENT);
    private static final List<Option> SHOWING =
            List.of(ALL, NODES_OF_HOST, SUMMARY, JOBS, UNCUT, UNUSABLE, OutputFormat.OPTION, OutputFormat.DELIMITER);

    public Pbsnodes() {
        super(
                "pbsnodes",
                "Shows hosts and their nodes, or takes them out of service and back.",
                """
                usage:\tpbsnodes -a [-v] [-S [-j] [-L]] [-F json|dsv] [-D delimiter] [-s server]
                \tpbsnodes [-H|-v] [-S [-j] [-L]] [-F json|dsv] [-D delimiter] [-s server] node...
                \tpbsnodes -l [-v] [-F json|dsv] [-s server]
                \tpbsnodes [-o|-r|-c] [-C comment] [-v] [-s server] node...
                \tpbsnodes --version
                """,
                Stream.of(SHOWING, MARKING, List.of(BY_NODE, SERVER))
                        .flatMap(List::stream)
                        .toList());
    }

    @Override
    public int unreachableStatus() {
        return 1;
    }

    @Override
    public NextStep run(CommandContext context) {
        Arguments arguments = context.arguments();
        boolean marks = MARKING.stream().anyMatch(arguments::has);
        if (!isWellFormed(arguments, marks)) {
            context.writeStderr(syntax().usage());
            return NextStep.exit(1);
        }
        OutputFormat.of(arguments);
        PbsDestination.requireThisServer(
                context.server(), arguments.last(SERVER).orElse(""));
        ConfigObjectList objectList = ConfigObjectList.fetch(context.server(), ObjectKind.NODE);
        NodesByHost hosts = new NodesByHost(objectList.objects());
        Function<String, List<ApiObject>> named = arguments.has(BY_NODE) ? hosts::findNode : hosts::findHost;
        List<String> errors = new ArrayList<>();
        if (marks) {
            arguments
                    .operands()
                    .forEach(name -> mark(context, named.apply(name))
                            .ifPresent(cause -> errors.add("Error marking node " + name + " - " + cause)));
        } else {
            List<List<ApiObject>> groups = arguments.operands().isEmpty()
                    ? List.copyOf(hosts.all())
                    : arguments.operands().stream().map(named).toList();
            new NodePrinter(context).print(objectList.server(), groups);
            arguments.operands().stream()
                    .filter(name -> named.apply(name).isEmpty())
                    .forEach(name -> errors.add("Node: " + name + ",  Error: " + ErrorCode.UNKNOWN_NODE.text()));
        }
        errors.forEach(error -> context.writeStderr(TerminalText.escapeControls(error) + "\n"));
        return NextStep.exit(errors.isEmpty() ? 0 : 1);
    }

    private static boolean isWellFormed(Arguments arguments, boolean marks) {
        boolean hasNames = !arguments.operands().isEmpty();
        if (marks) {
            return hasNames
                    && SHOWING.stream().noneMatch(arguments::has)
                    && !(arguments.has(OFFLINE) && resumes(arguments));
        }
        boolean saysWhich = hasNames
                ? !arguments.has(ALL)
                : Stream.of(ALL, BY_NODE, UNUSABLE).anyMatch(arguments::has);
        return saysWhich && (arguments.has(SUMMARY) || !(arguments.has(JOBS) || arguments.has(UNCUT)));
    }

    private static boolean resumes(Arguments arguments) {
        return arguments.has(RESUME) || arguments.has(CLEAR);
    }

    /** Applies the changes of state and comment to the nodes. Returns the error message if that fails. */
    private static Optional<String> mark(CommandContext context, List<ApiObject> nodes) {
        Arguments arguments = context.arguments();
        List<AttributeEdit> edits = new ArrayList<>();
        if (arguments.has(OFFLINE) || resumes(arguments)) {
            edits.add(AttributeEdit.set(Node.STATE.name(), arguments.has(OFFLINE) ? Node.OFFLINE : Node.FREE));
        }
        arguments.last(COMMENT).ifPresent(comment -> edits.add(AttributeEdit.set(Node.COMMENT.name(), comment)));
        try {
            for (ApiObject node : nodes) {
                context.server()
                        .json(ApiRequest.patch(
                                ApiRequest.memberPath(Api.collectionPath(ObjectKind.NODE), node.name()),
                                new ConfigEditRequest(null, edits)));
            }
        } catch (Refusal refusal) {
            return Optional.ofNullable(refusal.getMessage());
        }
        return nodes.isEmpty() ? Optional.of(ErrorCode.UNKNOWN_NODE.text()) : Optional.empty();
    }
}
