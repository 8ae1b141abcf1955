package org.partita.server.hook;

import java.util.List;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.partita.server.link.MomLinks;
import org.partita.server.link.MomSession;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.ReadView;
import org.partita.server.state.writer.WriterObserver;

/**
 * Sends each mom the hooks that run on nodes, when it connects and when they change. A mom must have them before it is
 * told to start a job, so create this, and let it observe the writer, before the run dispatcher.
 */
public final class MomHookSender implements WriterObserver {
    private final ReadView readView;
    private final MomLinks links;
    private boolean sentAsLiveCluster = true;

    public MomHookSender(ReadView readView, MomLinks links) {
        this.readView = readView;
        this.links = links;
        links.on(FromMom.Hello.class, (session, hello) -> sendHooks(session));
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        for (CommittedChange change : changes) {
            if (change.change().isOf(ObjectKind.HOOK)
                    || (change.change().isOf(ObjectKind.SERVER) && isLiveCluster() != sentAsLiveCluster)) {
                links.sessions().forEach(this::sendHooks);
            }
        }
    }

    @Override
    public void onReloaded() {
        // Every mom connects again, and is sent the hooks then.
    }

    private boolean isLiveCluster() {
        return RestoredCopy.isLive(readView.view().server().settings());
    }

    private void sendHooks(MomSession session) {
        sentAsLiveCluster = isLiveCluster();
        session.send(new ToMom.Hooks(readView.view().all(ObjectKind.HOOK).stream()
                .map(Hook.class::cast)
                .map(hook -> sentAsLiveCluster ? hook : hook.without(HookEvent.EXECHOST_PERIODIC))
                .filter(Hook::runsOnNodes)
                .toList()));
    }
}
