package org.partita.commands.qmgr;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import org.partita.commands.client.Client;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.layout.Fields;
import org.partita.commands.layout.Listing;
import org.partita.commands.layout.Status;
import org.partita.commands.layout.TextListing;
import org.partita.commands.query.Destination;
import org.partita.commands.query.Inventory;
import org.partita.core.api.Api;
import org.partita.core.api.Reconfiguration;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/** Carries out directives about objects. Each object is changed by one request, wholly or not at all. */
final class Interpreter {
    private static final String ALL = "@default";
    private static final String DEFAULT = "default";

    private final Call call;
    private final Client client;
    private final Report report;
    private final Map<Kind, List<String>> active = new EnumMap<>(Kind.class);

    Interpreter(Call call, Report report) {
        this.call = call;
        this.client = call.server();
        this.report = report;
    }

    void run(Directive.OnObjects directive) {
        Kind kind = directive.kind();
        switch (directive.verb()) {
            case ACTIVE -> activate(directive);
            case LIST, PRINT -> show(directive);
            default -> {
                List<String> operands = directive.verb() == Verb.CREATE ? directive.names() : operands(directive);
                if (operands.isEmpty() && kind != Kind.SERVER && kind != Kind.SCHED) {
                    report.fail(
                            1,
                            "No Active " + WordUtils.capitalize(kind.plural().replace('_', ' ')) + ", nothing done.");
                } else {
                    forEach(
                            directive,
                            operands.isEmpty() ? List.of("") : operands,
                            operand -> change(directive, operand));
                }
            }
        }
    }

    private void activate(Directive.OnObjects directive) {
        if (directive.names().isEmpty()) {
            call.out().line("Active " + directive.kind().plural() + ": " + String.join(",", operands(directive)));
        } else {
            active.put(
                    directive.kind(),
                    fetch(directive, directive.names()).stream()
                            .map(Status::name)
                            .toList());
        }
    }

    private List<String> operands(Directive.OnObjects directive) {
        return directive.names().isEmpty() ? active.getOrDefault(directive.kind(), List.of()) : directive.names();
    }

    private void change(Directive.OnObjects directive, String operand) {
        if (directive.kind() == Kind.SERVER && (directive.verb() == Verb.CREATE || directive.verb() == Verb.DELETE)) {
            throw ErrorCode.INVALID_REQUEST.because("a cluster has one server, which cannot be created or deleted");
        }
        if (operand.startsWith("@")) {
            List<String> names = fetch(directive, List.of(operand)).stream()
                    .map(Status::name)
                    .toList();
            forEach(directive, names, name -> change(directive, name));
            return;
        }
        String name = name(directive.kind(), operand);
        String collection = Api.collection(directive.kind());
        String member = Request.member(collection, name.isEmpty() ? DEFAULT : name);
        Request request = switch (directive.verb()) {
            case CREATE -> Request.post(collection, new Reconfiguration(name, directive.edits()));
            case DELETE -> Request.delete(member);
            default -> Request.patch(member, new Reconfiguration(null, directive.edits()));
        };
        Status.items(client.json(request).path("warnings")).forEach(warning -> report.warn(name, warning));
    }

    private void show(Directive.OnObjects directive) {
        Kind kind = directive.kind();
        Selection selection;
        try {
            selection = Selection.of(
                    kind, directive.attributes(), warning -> report.warn(String.join(",", directive.names()), warning));
        } catch (Refusal refusal) {
            report.refused(directive, String.join(",", directive.names()), refusal);
            return;
        }
        List<Status> objects = fetch(directive, operands(directive).isEmpty() ? List.of(ALL) : operands(directive));
        if (directive.verb() == Verb.LIST) {
            Fields fields = new Fields(kind.table());
            Listing listing = new TextListing(call.out(), WordUtils.capitalize(kind.word()) + " ", 4, false);
            objects.forEach(object -> listing.add(
                    object.name(), fields.of(object).stream().filter(selection).toList()));
            return;
        }
        Dump dump = new Dump(call.out());
        if (kind == Kind.SERVER && directive.attributes().isEmpty() && !objects.isEmpty()) {
            // What the server's own settings refer to.
            Stream.of(Kind.RESOURCE, Kind.QUEUE)
                    .forEach(part ->
                            dump.print(part, Inventory.of(client, part, true).objects(), selection));
        }
        dump.print(kind, objects, selection);
        // Last, so that a replayed hook does not run before it has all its settings.
        if (kind == Kind.HOOK && selection.includes(Hook.PROGRAM)) {
            objects.forEach(hook -> HookPrograms.print(client, call.out(), hook.name()));
        }
    }

    private List<Status> fetch(Directive.OnObjects directive, List<String> operands) {
        // What the server has made by itself can only be listed.
        boolean onlySettings = directive.verb() != Verb.LIST && directive.verb() != Verb.ACTIVE;
        List<Status> objects = new ArrayList<>();
        forEach(directive, operands, operand -> {
            String name = name(directive.kind(), operand);
            objects.addAll(
                    name.isEmpty()
                            ? Inventory.of(client, directive.kind(), onlySettings)
                                    .objects()
                            : List.of(Inventory.one(client, directive.kind(), name, onlySettings)));
        });
        return objects;
    }

    /** The name in an operand; empty if it has none, or names the server. */
    private String name(Kind kind, String operand) {
        Destination destination = Destination.parse(operand);
        requireServer(destination.server());
        if (kind == Kind.SERVER) {
            requireServer(destination.name());
            return "";
        }
        return destination.name();
    }

    /** As in PBS, any beginning of "default" or "active" means this server. */
    private void requireServer(String given) {
        if (Stream.of(DEFAULT, "active").noneMatch(word -> word.regionMatches(true, 0, given, 0, given.length()))) {
            Destination.requireServer(client, given);
        }
    }

    private void forEach(Directive.OnObjects directive, List<String> operands, Consumer<String> action) {
        for (String operand : operands) {
            try {
                if (!report.aborts()) {
                    action.accept(operand);
                }
            } catch (Refusal refusal) {
                report.refused(directive, Destination.parse(operand).name(), refusal);
            }
        }
    }
}
