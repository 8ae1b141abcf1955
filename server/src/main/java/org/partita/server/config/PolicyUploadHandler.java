package org.partita.server.config;

import org.partita.core.wire.FromSched;
import org.partita.server.config.command.ImportSchedPriv;
import org.partita.server.link.SchedLinks;
import org.partita.server.state.writer.Writer;

/** Imports the policy files that a scheduler uploads. The scheduler counts as serving from its first import. */
public record PolicyUploadHandler(Writer writer) {
    public void addTo(SchedLinks links) {
        links.on(
                FromSched.PolicyUpload.class,
                (session, upload) -> writer.execute(new ImportSchedPriv(session.name, upload))
                        .onComplete(
                                imported -> {
                                    links.markServing(session);
                                    session.peer.send(imported);
                                },
                                failure -> session.peer.close()));
    }
}
