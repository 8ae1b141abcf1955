package org.partita.mom;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.util.List;
import org.partita.core.api.Api;
import org.partita.core.home.Home;
import org.partita.core.home.LogSetup;
import org.partita.core.home.PbsConf;
import org.partita.core.json.Json;
import org.partita.core.link.ReconnectingLink;
import org.partita.core.link.VertxFactory;
import org.partita.core.process.DaemonCommand;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.partita.mom.spool.MomSpool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The process that a stopped mom leaves behind if no server has confirmed the stop. It reports the stop to the first
 * server that it reaches and then exits. It also exits when a new mom starts, or when partita down ends the jobs.
 */
public final class StopNotifier implements ReconnectingLink.Listener<ToMom> {
    private static final Logger LOG = LoggerFactory.getLogger(StopNotifier.class);
    private static final long RETRY_MILLIS = 500;

    private final Home home;
    private final String text;
    private final FromMom.Stopped notice;
    private final ReconnectingLink<ToMom, FromMom> link;

    private StopNotifier(Home home, String text, ReconnectingLink<ToMom, FromMom> link) {
        this.home = home;
        this.text = text;
        this.link = link;
        notice = Json.read(text, FromMom.Stopped.class);
    }

    /** Starts a notifier process, in its own session, for the stop notice that the mom has written to the home. */
    static void start(PbsConf conf, String node) throws IOException {
        DaemonCommand.java(conf, "stop-notifier", List.of(node))
                .detached()
                .redirectOutput(Redirect.DISCARD)
                .start();
    }

    public static void main(String[] args) throws IOException {
        PbsConf conf = PbsConf.find(System.getenv());
        String text = Files.readString(conf.home().momStoppedMarker(args[0]));
        LogSetup.toDirectory(conf.home().momLogs(args[0]));
        Vertx vertx = VertxFactory.create();
        StopNotifier notifier =
                new StopNotifier(conf.home(), text, new ReconnectingLink<>(vertx, conf, Api.MOM_LINK, ToMom.class));
        vertx.getOrCreateContext().runOnContext(none -> {
            notifier.link.start(notifier);
            vertx.setPeriodic(RETRY_MILLIS, id -> notifier.send());
        });
    }

    @Override
    public void connected() {
        send();
    }

    @Override
    public void received(ToMom answer) {
        if (answer instanceof ToMom.Forget forget) {
            LOG.info("Killing {}, which the server has given up", forget.run());
            try {
                MomSpool.at(home, notice.node()).abandon(forget.run());
            } catch (IOException e) {
                exit("Cannot end " + forget.run() + ", so the jobs are suspended until a mom starts: " + e);
            }
        } else if (answer instanceof ToMom.Quit) {
            new RequeueDeadline(home.requeueDeadlineFile(notice.node())).clear();
            exit("The server has confirmed the stop");
        } else if (answer instanceof ToMom.Dismissed dismissed) {
            exit("The server has refused the notice of the stop: " + dismissed.why());
        }
    }

    @Override
    public void disconnected() {
        // The link reconnects by itself.
    }

    /**
     * The notice is resent, because the server does not answer while it believes that the stopped mom's link is alive.
     */
    private void send() {
        if (isCurrent()) {
            link.send(notice);
        } else {
            exit("The notice of the stop is no longer needed");
        }
    }

    private boolean isCurrent() {
        try {
            return Files.readString(home.momStoppedMarker(notice.node())).equals(text)
                    && Files.notExists(home.endingJobsMarker());
        } catch (IOException e) {
            return false;
        }
    }

    private static void exit(String why) {
        LOG.info("{}", why);
        System.exit(0);
    }
}
