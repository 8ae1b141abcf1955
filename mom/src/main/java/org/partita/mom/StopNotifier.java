package org.partita.mom;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import org.partita.core.api.Api;
import org.partita.core.home.Home;
import org.partita.core.home.Logs;
import org.partita.core.home.PbsConf;
import org.partita.core.json.Json;
import org.partita.core.link.Link;
import org.partita.core.link.Loops;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.partita.mom.spool.Spool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The process that a stopped mom leaves behind if no server has confirmed the stop. It tells the first server that it reaches, and
 * exits then, or when a new mom starts or partita down ends the jobs.
 */
public final class StopNotifier implements Link.Listener<ToMom> {
    private static final Logger LOG = LoggerFactory.getLogger(StopNotifier.class);
    private static final long REPEAT_MILLIS = 500;

    private final Home home;
    private final String text;
    private final FromMom.Stopped notice;
    private final Link<ToMom, FromMom> link;

    private StopNotifier(Home home, String text, Link<ToMom, FromMom> link) {
        this.home = home;
        this.text = text;
        this.link = link;
        notice = Json.read(text, FromMom.Stopped.class);
    }

    /** Starts one, in a session of its own, for the notice that the mom has left in the home. */
    static void start(PbsConf conf, String node) throws IOException {
        Path java = conf.libexec().resolve("partita-java");
        new ProcessBuilder("setsid", java.toString(), "stop-notifier", node)
                .redirectErrorStream(true)
                .redirectOutput(Redirect.DISCARD)
                .start();
    }

    public static void main(String[] args) throws IOException {
        PbsConf conf = PbsConf.find(System.getenv());
        String text = Files.readString(conf.home().momStopped(args[0]));
        Logs.toDirectory(conf.home().momLogs(args[0]));
        Vertx vertx = Loops.create();
        StopNotifier notifier = new StopNotifier(conf.home(), text, new Link<>(vertx, conf, Api.MOM_LINK, ToMom.class));
        vertx.getOrCreateContext().runOnContext(none -> {
            notifier.link.start(notifier);
            vertx.setPeriodic(REPEAT_MILLIS, id -> notifier.send());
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
                Spool.at(home, notice.node()).abandon(forget.run());
            } catch (IOException e) {
                exit("Cannot end " + forget.run() + ", so the jobs are suspended until a mom starts: " + e);
            }
        } else if (answer instanceof ToMom.Quit) {
            new RequeueDeadline(home.requeueDeadline(notice.node())).lift();
            exit("The server has confirmed the stop");
        } else if (answer instanceof ToMom.Dismissed dismissed) {
            exit("The server has refused the notice of the stop: " + dismissed.why());
        }
    }

    @Override
    public void disconnected() {
        // The link dials again.
    }

    /** The server does not answer while it takes the stopped mom's link to be alive. */
    private void send() {
        if (isCurrent()) {
            link.send(notice);
        } else {
            exit("The notice of the stop is no longer needed");
        }
    }

    private boolean isCurrent() {
        try {
            return Files.readString(home.momStopped(notice.node())).equals(text) && Files.notExists(home.endingJobs());
        } catch (IOException e) {
            return false;
        }
    }

    private static void exit(String why) {
        LOG.info("{}", why);
        System.exit(0);
    }
}
