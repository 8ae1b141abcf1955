package org.partita.server.link;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Kind;
import org.partita.core.link.Peer;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToMom;
import org.partita.core.wire.ToSched;
import org.partita.server.store.Host;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets a host's links speak only for that host's node and schedulers, and only while they are that host's. */
public final class HostLinks implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(HostLinks.class);

    private final Writer writer;
    private final MomLinks moms;
    private final SchedLinks scheds;
    /** By the host's name. */
    private final Map<String, Set<Screened<?, ?>>> open = new HashMap<>();

    private final Map<Screened<FromSched, ToSched>, Host> schedulers = new HashMap<>();

    /** A link whose messages are looked at first. */
    private static final class Screened<I, O> implements Peer<I, O> {
        final Peer<I, O> peer;
        Predicate<I> passes = message -> true;
        /** The node or the scheduler that it has said hello for. */
        @Nullable
        String node;

        @Nullable
        String sched;

        Screened(Peer<I, O> peer) {
            this.peer = peer;
        }

        @Override
        public void onMessage(Consumer<I> handler) {
            peer.onMessage(message -> {
                if (passes.test(message)) {
                    handler.accept(message);
                }
            });
        }

        @Override
        public void onClose(Runnable handler) {
            peer.onClose(handler);
        }

        @Override
        public void send(O message) {
            peer.send(message);
        }

        @Override
        public Future<Void> flushed() {
            return peer.flushed();
        }

        @Override
        public void close() {
            peer.close();
        }
    }

    public HostLinks(Writer writer, MomLinks moms, SchedLinks scheds) {
        this.writer = writer;
        this.moms = moms;
        this.scheds = scheds;
    }

    public void acceptMom(Host host, Peer<FromMom, ToMom> peer) {
        Screened<FromMom, ToMom> link = track(host, peer);
        link.passes = message -> {
            if (message instanceof FromMom.Greeting hello) {
                if (!host.mayRunMom(hello.node(), hello.hardware())) {
                    String why = "host " + host.name() + " may run only the mom of node " + host.name();
                    return dismiss(link, why, new ToMom.Dismissed(why));
                }
                link.node = hello.node();
            }
            return true;
        };
        moms.accept(link);
    }

    public void acceptSched(Host host, Peer<FromSched, ToSched> peer) {
        Screened<FromSched, ToSched> link = track(host, peer);
        schedulers.put(link, host);
        link.onClose(() -> schedulers.remove(link));
        link.passes = message -> {
            if (link.sched == null && message instanceof FromSched.Hello hello) {
                link.sched = hello.sched();
                return keeps(link, host);
            }
            return true;
        };
        scheds.accept(link);
    }

    /** The nodes whose moms are connected from a host. */
    public List<String> nodesOf(Host host) {
        return open.getOrDefault(host.name(), Set.of()).stream()
                .flatMap(link -> Stream.ofNullable(link.node))
                .filter(moms::isConnected)
                .distinct()
                .sorted()
                .toList();
    }

    public void cut(Host host) {
        List.copyOf(open.getOrDefault(host.name(), Set.of())).forEach(Peer::close);
    }

    @Override
    public void committed(List<Committed> changes) {
        if (changes.stream().anyMatch(change -> change.change().isOf(Kind.SCHED))) {
            Map.copyOf(schedulers).forEach(this::keeps);
        }
    }

    /** Moms' and schedulers' links are closed then anyway. */
    @Override
    public void reloaded() {}

    private <I, O> Screened<I, O> track(Host host, Peer<I, O> peer) {
        Screened<I, O> link = new Screened<>(peer);
        Set<Screened<?, ?>> ofHost = open.computeIfAbsent(host.name(), name -> new HashSet<>());
        ofHost.add(link);
        link.onClose(() -> ofHost.remove(link));
        return link;
    }

    private boolean keeps(Screened<FromSched, ToSched> link, Host host) {
        if (Optional.ofNullable(link.sched)
                .flatMap(writer.view()::sched)
                .map(host::mayRun)
                .orElse(true)) {
            return true;
        }
        String why = "host " + host.name() + " may not run scheduler " + link.sched
                + "; allow it with: qmgr -c 'set sched " + link.sched + " sched_host = " + host.name() + "'";
        return dismiss(link, why, new ToSched.Dismissed(why));
    }

    private static <O> boolean dismiss(Peer<?, O> link, String why, O message) {
        LOG.warn("Closing a link: {}", why);
        link.send(message);
        link.close();
        return false;
    }
}
