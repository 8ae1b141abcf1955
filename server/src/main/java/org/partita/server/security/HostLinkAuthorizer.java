package org.partita.server.security;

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
import org.partita.core.cluster.ObjectKind;
import org.partita.core.link.LinkPeer;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToMom;
import org.partita.core.wire.ToSched;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.ReadView;
import org.partita.server.state.writer.WriterObserver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a host's links act only for that host's node and schedulers. A scheduler's link is closed when the host may no
 * longer run that scheduler.
 */
public final class HostLinkAuthorizer implements WriterObserver {
    private static final Logger LOG = LoggerFactory.getLogger(HostLinkAuthorizer.class);

    private final ReadView readView;
    private final MomLinks moms;
    private final SchedLinks scheds;
    /** The open links, by host name. */
    private final Map<String, Set<FilteredLink<?, ?>>> linksByHost = new HashMap<>();

    private final Map<FilteredLink<FromSched, ToSched>, JoinedHost> schedulers = new HashMap<>();

    /** A link whose incoming messages must pass a filter before they are handled. */
    private static final class FilteredLink<I, O> implements LinkPeer<I, O> {
        final LinkPeer<I, O> peer;
        Predicate<I> filter = message -> true;
        /** The node or scheduler that the link named in its hello message. */
        @Nullable
        String node;

        @Nullable
        String sched;

        FilteredLink(LinkPeer<I, O> peer) {
            this.peer = peer;
        }

        @Override
        public void onMessage(Consumer<I> handler) {
            peer.onMessage(message -> {
                if (filter.test(message)) {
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

    public HostLinkAuthorizer(ReadView readView, MomLinks moms, SchedLinks scheds) {
        this.readView = readView;
        this.moms = moms;
        this.scheds = scheds;
    }

    public void acceptMom(JoinedHost host, LinkPeer<FromMom, ToMom> peer) {
        FilteredLink<FromMom, ToMom> link = track(host, peer);
        link.filter = message -> {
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

    public void acceptSched(JoinedHost host, LinkPeer<FromSched, ToSched> peer) {
        FilteredLink<FromSched, ToSched> link = track(host, peer);
        schedulers.put(link, host);
        link.onClose(() -> schedulers.remove(link));
        link.filter = message -> {
            if (link.sched == null && message instanceof FromSched.Hello hello) {
                link.sched = hello.sched();
                return authorizeOrDismiss(link, host);
            }
            return true;
        };
        scheds.accept(link);
    }

    /** The nodes whose moms are connected from a host. */
    public List<String> nodesOf(JoinedHost host) {
        return linksByHost.getOrDefault(host.name(), Set.of()).stream()
                .flatMap(link -> Stream.ofNullable(link.node))
                .filter(moms::isConnected)
                .distinct()
                .sorted()
                .toList();
    }

    public void disconnect(JoinedHost host) {
        List.copyOf(linksByHost.getOrDefault(host.name(), Set.of())).forEach(LinkPeer::close);
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        if (changes.stream().anyMatch(change -> change.change().isOf(ObjectKind.SCHED))) {
            Map.copyOf(schedulers).forEach(this::authorizeOrDismiss);
        }
    }

    /** A reload closes the links of moms and schedulers anyway. */
    @Override
    public void onReloaded() {}

    private <I, O> FilteredLink<I, O> track(JoinedHost host, LinkPeer<I, O> peer) {
        FilteredLink<I, O> link = new FilteredLink<>(peer);
        Set<FilteredLink<?, ?>> ofHost = linksByHost.computeIfAbsent(host.name(), name -> new HashSet<>());
        ofHost.add(link);
        link.onClose(() -> ofHost.remove(link));
        return link;
    }

    private boolean authorizeOrDismiss(FilteredLink<FromSched, ToSched> link, JoinedHost host) {
        if (Optional.ofNullable(link.sched)
                .flatMap(readView.view()::sched)
                .map(host::mayRun)
                .orElse(true)) {
            return true;
        }
        String why = "host " + host.name() + " may not run scheduler " + link.sched
                + "; allow it with: qmgr -c 'set sched " + link.sched + " sched_host = " + host.name() + "'";
        return dismiss(link, why, new ToSched.Dismissed(why));
    }

    private static <O> boolean dismiss(LinkPeer<?, O> link, String why, O message) {
        LOG.warn("Closing a link: {}", why);
        link.send(message);
        link.close();
        return false;
    }
}
