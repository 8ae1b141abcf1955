package org.partita.server.mail;

import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.state.periodic.TickPhase;

/** Sends the mail that commits have stored, and retries what could not be sent. */
public record MailFeature(MailQueue queue) implements Feature {
    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        PendingMail table = new PendingMail(daemon.queryPool());
        kernel.observe(new MailOutbox(daemon.vertx().getOrCreateContext(), kernel.writer(), table, queue));
        kernel.tasks().everySecond(TickPhase.WHILE_ACTIVE, queue::tick);
    }
}
