package org.partita.commands.pbsnodes;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.layout.Format;
import org.partita.commands.layout.Lines;
import org.partita.commands.layout.Status;
import org.partita.commands.query.Destination;
import org.partita.commands.query.Inventory;
import org.partita.core.api.Api;
import org.partita.core.api.Reconfiguration;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;

/** Shows nodes, or marks them. A name that fails does not stop the others. */
public final class Pbsnodes implements Command {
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
    static final Option COMMENT = Option.valued("-C", "COMMENT", "Set their comment; an empty one removes it");
    static final Option SERVER = Option.valued("-s", "SERVER", "The server, which must be this cluster's");

    private static final List<Option> MARKING = List.of(OFFLINE, RESUME, CLEAR, COMMENT);
    private static final List<Option> SHOWING =
            List.of(ALL, NODES_OF_HOST, SUMMARY, JOBS, UNCUT, UNUSABLE, Format.OPTION, Format.DELIMITER);
    private static final Syntax SYNTAX = new Syntax(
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

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public int unreachableStatus() {
        return 1;
    }

    @Override
    public Next run(Call call) {
        Arguments arguments = call.arguments();
        boolean marks = MARKING.stream().anyMatch(arguments::has);
        if (!isWellFormed(arguments, marks)) {
            call.error(SYNTAX.usage());
            return Next.exit(1);
        }
        Format.of(arguments);
        Destination.requireServer(call.server(), arguments.last(SERVER).orElse(""));
        Inventory inventory = Inventory.of(call.server(), Kind.NODE);
        Hosts hosts = new Hosts(inventory.objects());
        Function<String, List<Status>> named = arguments.has(BY_NODE) ? hosts::node : hosts::host;
        List<String> errors = new ArrayList<>();
        if (marks) {
            arguments
                    .operands()
                    .forEach(name -> mark(call, named.apply(name))
                            .ifPresent(cause -> errors.add("Error marking node " + name + " - " + cause)));
        } else {
            List<List<Status>> groups = arguments.operands().isEmpty()
                    ? List.copyOf(hosts.all())
                    : arguments.operands().stream().map(named).toList();
            new NodeReport(call).print(inventory.server(), groups);
            arguments.operands().stream()
                    .filter(name -> named.apply(name).isEmpty())
                    .forEach(name -> errors.add("Node: " + name + ",  Error: " + ErrorCode.UNKNOWN_NODE.text()));
        }
        errors.forEach(error -> call.error(Lines.visible(error) + "\n"));
        return Next.exit(errors.isEmpty() ? 0 : 1);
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

    /** Returns the cause of a failure. */
    private static Optional<String> mark(Call call, List<Status> nodes) {
        Arguments arguments = call.arguments();
        List<Edit> edits = new ArrayList<>();
        if (arguments.has(OFFLINE) || resumes(arguments)) {
            edits.add(Edit.set(Node.STATE.name(), arguments.has(OFFLINE) ? Node.OFFLINE : Node.FREE));
        }
        arguments.last(COMMENT).ifPresent(comment -> edits.add(Edit.set(Node.COMMENT.name(), comment)));
        try {
            for (Status node : nodes) {
                call.server()
                        .json(Request.patch(
                                Request.member(Api.collection(Kind.NODE), node.name()),
                                new Reconfiguration(null, edits)));
            }
        } catch (Refusal refusal) {
            return Optional.ofNullable(refusal.getMessage());
        }
        return nodes.isEmpty() ? Optional.of(ErrorCode.UNKNOWN_NODE.text()) : Optional.empty();
    }
}
