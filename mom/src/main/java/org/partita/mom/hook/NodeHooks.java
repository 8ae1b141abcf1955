package org.partita.mom.hook;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Node;
import org.partita.core.hook.HookResponse;
import org.partita.core.process.HookRunner;
import org.partita.core.wire.FromMom;
import org.partita.mom.config.MomConfig;
import org.partita.mom.launch.NodeContext;

/**
 * Stores and runs the hooks that the server has sent to this node, and reports their results to it. They are cached on
 * disk, so that they also run for a job that ends while the server is unreachable.
 */
public final class NodeHooks {
    private static final String RESOURCES = "node.resources";

    private final String node;
    private final HookRunner runner;
    private final RecordStore<Hook> store;
    private final Executor loop;
    private final Consumer<FromMom> server;
    private final Map<String, FromMom.HookReport> unsentReports = new LinkedHashMap<>();
    private final Supplier<MomConfig> config;
    private List<Hook> hooks;
    private List<Hook> offered;
    private boolean connected;

    public NodeHooks(NodeContext context, Executor loop, Consumer<FromMom> server) {
        this.node = context.node();
        this.loop = loop;
        this.server = server;
        store = new RecordStore<>(directory(context).resolve("settings"), Hook.class);
        runner = new HookRunner(context.conf(), directory(context).resolve("programs"));
        config = context.config();
        hooks = List.copyOf(store.load().values());
        offered = hooks;
    }

    static Path directory(NodeContext context) {
        return context.conf().home().momPriv(context.node()).resolve("hooks");
    }

    /** Replaces the hooks. The server sends them first on each connection, and again after each change. */
    public void replace(List<Hook> given) {
        offered = given;
        takeOffered();
        connected = true;
        unsentReports.values().forEach(server);
        unsentReports.clear();
    }

    /** Under $reject_root_scripts a mom takes no new or changed hook, and runs those that it has. Returns whether its hooks changed. */
    public boolean takeOffered() {
        List<Hook> before = hooks;
        hooks = config.get().rejectsRoot()
                ? before.stream()
                        .filter(own ->
                                offered.stream().anyMatch(hook -> hook.name().equals(own.name())))
                        .toList()
                : offered;
        before.stream().filter(hook -> !hooks.contains(hook)).forEach(hook -> store.remove(hook.name()));
        hooks.stream().filter(hook -> !before.contains(hook)).forEach(hook -> store.put(hook.name(), hook));
        return !hooks.equals(before);
    }

    public List<String> refusals() {
        return offered.stream()
                .filter(hook -> !hooks.contains(hook))
                .map(hook ->
                        "$reject_root_scripts keeps out the present version of hook " + hook.name() + ": review it")
                .toList();
    }

    public void disconnected() {
        connected = false;
    }

    List<Hook> forEvent(HookEvent event) {
        return Hook.forEvent(event, hooks);
    }

    HookRunner runner() {
        return runner;
    }

    /**
     * Runs a hook and reports what it says about the node. Unlike the other methods, this one is called off the event
     * loop.
     */
    HookResponse run(Hook hook, HookEvent event, @Nullable Long job, Map<String, ?> facts) {
        Map<String, Object> fields = new LinkedHashMap<>(Map.of("node", Map.of("name", node)));
        fields.putAll(new TreeMap<>(facts));
        HookResponse response = runner.run(hook, event, fields);
        String offline = response.failure() != null && hook.failureTakesNodeOffline()
                ? "it " + response.failure()
                : response.offlineReason().orElse(null);
        FromMom.HookFailure failure =
                response.failure() == null ? null : new FromMom.HookFailure(event, job, response.failure());
        if (offline != null || failure != null || event == HookEvent.EXECHOST_PERIODIC) {
            FromMom.HookReport report = new FromMom.HookReport(hook.name(), offline, resourceEdits(response), failure);
            loop.execute(() -> send(report));
        }
        return response;
    }

    private void send(FromMom.HookReport report) {
        if (connected) {
            server.accept(report);
        } else {
            unsentReports.put(report.hook(), report);
        }
    }

    private static List<AttributeEdit> resourceEdits(HookResponse response) {
        List<AttributeEdit> edits = new ArrayList<>();
        response.changes(RESOURCES).forEach((name, value) -> {
            String attribute = Node.RESOURCES_AVAILABLE.name() + "." + name;
            edits.add(value.map(text -> AttributeEdit.set(attribute, text)).orElse(AttributeEdit.unset(attribute)));
        });
        return edits;
    }
}
