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
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Node;
import org.partita.core.hook.Answer;
import org.partita.core.process.HookRunner;
import org.partita.core.wire.FromMom;
import org.partita.mom.config.MomConfig;
import org.partita.mom.launch.Site;

/**
 * The hooks that the server has given this node, and the way back for what they find. They are kept on disk, so that a
 * job which ends while the server is away still meets them.
 */
public final class NodeHooks {
    private static final String RESOURCES = "node.resources";

    private final String node;
    private final HookRunner runner;
    private final Shelf<Hook> shelf;
    private final Executor loop;
    private final Consumer<FromMom> server;
    private final Map<String, FromMom.HookReport> unsent = new LinkedHashMap<>();
    private final Supplier<MomConfig> config;
    private List<Hook> hooks;
    private List<Hook> offered;
    private boolean connected;

    public NodeHooks(Site site, Executor loop, Consumer<FromMom> server) {
        this.node = site.node();
        this.loop = loop;
        this.server = server;
        shelf = new Shelf<>(directory(site).resolve("settings"), Hook.class);
        runner = new HookRunner(site.conf(), directory(site).resolve("programs"));
        config = site.config();
        hooks = List.copyOf(shelf.load().values());
        offered = hooks;
    }

    static Path directory(Site site) {
        return site.conf().home().momPriv(site.node()).resolve("hooks");
    }

    /** The server says this first on each connection, and again after each change. */
    public void replace(List<Hook> given) {
        offered = given;
        takeOffered();
        connected = true;
        unsent.values().forEach(server);
        unsent.clear();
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
        before.stream().filter(hook -> !hooks.contains(hook)).forEach(hook -> shelf.remove(hook.name()));
        hooks.stream().filter(hook -> !before.contains(hook)).forEach(hook -> shelf.put(hook.name(), hook));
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

    List<Hook> at(HookEvent event) {
        return Hook.at(event, hooks);
    }

    HookRunner runner() {
        return runner;
    }

    /** Runs a hook, and passes on what it says about the node. Unlike the rest, this is for other threads than the loop. */
    Answer run(Hook hook, HookEvent event, @Nullable Long job, Map<String, ?> facts) {
        Map<String, Object> fields = new LinkedHashMap<>(Map.of("node", Map.of("name", node)));
        fields.putAll(new TreeMap<>(facts));
        Answer answer = runner.run(hook, event, fields);
        String offline = answer.failure() != null && hook.failureTakesNodeOffline()
                ? "it " + answer.failure()
                : answer.offline().orElse(null);
        FromMom.HookFailure failure =
                answer.failure() == null ? null : new FromMom.HookFailure(event, job, answer.failure());
        if (offline != null || failure != null || event == HookEvent.EXECHOST_PERIODIC) {
            FromMom.HookReport report = new FromMom.HookReport(hook.name(), offline, edits(answer), failure);
            loop.execute(() -> send(report));
        }
        return answer;
    }

    private void send(FromMom.HookReport report) {
        if (connected) {
            server.accept(report);
        } else {
            unsent.put(report.hook(), report);
        }
    }

    private static List<Edit> edits(Answer answer) {
        List<Edit> edits = new ArrayList<>();
        answer.changes(RESOURCES).forEach((name, value) -> {
            String attribute = Node.RESOURCES_AVAILABLE.name() + "." + name;
            edits.add(value.map(text -> Edit.set(attribute, text)).orElse(Edit.unset(attribute)));
        });
        return edits;
    }
}
