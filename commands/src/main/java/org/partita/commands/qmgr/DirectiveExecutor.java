package org.partita.commands.qmgr;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.AttributeFormatter;
import org.partita.commands.layout.ObjectListing;
import org.partita.commands.layout.TextListing;
import org.partita.commands.query.ConfigObjectList;
import org.partita.commands.query.PbsDestination;
import org.partita.core.api.Api;
import org.partita.core.api.ConfigEditRequest;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/** Executes directives about objects. Each object is changed atomically, by one request. */
final class DirectiveExecutor {
    private static final String ALL = "@default";
    private static final String DEFAULT = "default";

    private final CommandContext context;
    private final ApiClient client;
    private final QmgrErrorReporter errors;
    private final Map<ObjectKind, List<String>> active = new EnumMap<>(ObjectKind.class);

    DirectiveExecutor(CommandContext context, QmgrErrorReporter errors) {
        this.context = context;
        this.client = context.server();
        this.errors = errors;
    }

    void run(QmgrDirective.OnObjects directive) {
        ObjectKind kind = directive.kind();
        switch (directive.verb()) {
            case ACTIVE -> activate(directive);
            case LIST, PRINT -> show(directive);
            default -> {
                List<String> operands =
                        directive.verb() == DirectiveVerb.CREATE ? directive.names() : operands(directive);
                if (operands.isEmpty() && kind != ObjectKind.SERVER && kind != ObjectKind.SCHED) {
                    errors.fail(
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

    private void activate(QmgrDirective.OnObjects directive) {
        if (directive.names().isEmpty()) {
            context.out().line("Active " + directive.kind().plural() + ": " + String.join(",", operands(directive)));
        } else {
            active.put(
                    directive.kind(),
                    fetch(directive, directive.names()).stream()
                            .map(ApiObject::name)
                            .toList());
        }
    }

    private List<String> operands(QmgrDirective.OnObjects directive) {
        return directive.names().isEmpty() ? active.getOrDefault(directive.kind(), List.of()) : directive.names();
    }

    private void change(QmgrDirective.OnObjects directive, String operand) {
        if (directive.kind() == ObjectKind.SERVER
                && (directive.verb() == DirectiveVerb.CREATE || directive.verb() == DirectiveVerb.DELETE)) {
            throw ErrorCode.INVALID_REQUEST.because("a cluster has one server, which cannot be created or deleted");
        }
        if (operand.startsWith("@")) {
            List<String> names = fetch(directive, List.of(operand)).stream()
                    .map(ApiObject::name)
                    .toList();
            forEach(directive, names, name -> change(directive, name));
            return;
        }
        String name = name(directive.kind(), operand);
        String collection = Api.collectionPath(directive.kind());
        String member = ApiRequest.memberPath(collection, name.isEmpty() ? DEFAULT : name);
        ApiRequest request = switch (directive.verb()) {
            case CREATE -> ApiRequest.post(collection, new ConfigEditRequest(name, directive.edits()));
            case DELETE -> ApiRequest.delete(member);
            default -> ApiRequest.patch(member, new ConfigEditRequest(null, directive.edits()));
        };
        ApiObject.items(client.json(request).path("warnings")).forEach(warning -> errors.warn(name, warning));
    }

    private void show(QmgrDirective.OnObjects directive) {
        ObjectKind kind = directive.kind();
        AttributeSelection selection;
        try {
            selection = AttributeSelection.of(
                    kind, directive.attributes(), warning -> errors.warn(String.join(",", directive.names()), warning));
        } catch (Refusal refusal) {
            errors.reportRefusal(directive, String.join(",", directive.names()), refusal);
            return;
        }
        List<ApiObject> objects = fetch(directive, operands(directive).isEmpty() ? List.of(ALL) : operands(directive));
        if (directive.verb() == DirectiveVerb.LIST) {
            AttributeFormatter formatter = new AttributeFormatter(kind.table());
            ObjectListing listing =
                    new TextListing(context.out(), WordUtils.capitalize(kind.keyword()) + " ", 4, false);
            objects.forEach(object -> listing.add(
                    object.name(),
                    formatter.toFields(object).stream().filter(selection).toList()));
            return;
        }
        ConfigDumpPrinter dumpPrinter = new ConfigDumpPrinter(context.out());
        if (kind == ObjectKind.SERVER && directive.attributes().isEmpty() && !objects.isEmpty()) {
            // The server's settings refer to resources and queues, so those are printed first.
            Stream.of(ObjectKind.RESOURCE, ObjectKind.QUEUE)
                    .forEach(part -> dumpPrinter.print(
                            part, ConfigObjectList.fetch(client, part, true).objects(), selection));
        }
        dumpPrinter.print(kind, objects, selection);
        // The program comes last, so that a replayed hook does not run before it has all its settings.
        if (kind == ObjectKind.HOOK && selection.includes(Hook.PROGRAM)) {
            objects.forEach(hook -> HookImportExport.printImport(client, context.out(), hook.name()));
        }
    }

    private List<ApiObject> fetch(QmgrDirective.OnObjects directive, List<String> operands) {
        // Only list and active include what the server has created by itself. Other verbs see explicit settings only.
        boolean onlySettings = directive.verb() != DirectiveVerb.LIST && directive.verb() != DirectiveVerb.ACTIVE;
        List<ApiObject> objects = new ArrayList<>();
        forEach(directive, operands, operand -> {
            String name = name(directive.kind(), operand);
            objects.addAll(
                    name.isEmpty()
                            ? ConfigObjectList.fetch(client, directive.kind(), onlySettings)
                                    .objects()
                            : List.of(ConfigObjectList.fetchOne(client, directive.kind(), name, onlySettings)));
        });
        return objects;
    }

    /** Returns the object's name in an operand. It is empty if the operand has none, or names the server. */
    private String name(ObjectKind kind, String operand) {
        PbsDestination destination = PbsDestination.parse(operand);
        requireServer(destination.server());
        if (kind == ObjectKind.SERVER) {
            requireServer(destination.name());
            return "";
        }
        return destination.name();
    }

    /** As in PBS, any prefix of "default" or "active" means this server. */
    private void requireServer(String given) {
        if (Stream.of(DEFAULT, "active").noneMatch(word -> word.regionMatches(true, 0, given, 0, given.length()))) {
            PbsDestination.requireThisServer(client, given);
        }
    }

    private void forEach(QmgrDirective.OnObjects directive, List<String> operands, Consumer<String> action) {
        for (String operand : operands) {
            try {
                if (!errors.shouldAbort()) {
                    action.accept(operand);
                }
            } catch (Refusal refusal) {
                errors.reportRefusal(directive, PbsDestination.parse(operand).name(), refusal);
            }
        }
    }
}
