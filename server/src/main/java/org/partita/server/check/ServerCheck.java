package org.partita.server.check;

import static org.partita.core.api.CheckReport.Level.ADVICE;
import static org.partita.core.api.CheckReport.Level.ERROR;
import static org.partita.core.api.CheckReport.Level.WARNING;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.partita.core.api.CheckReport.Finding;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.PowerSaving;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.mail.Mailer;
import org.partita.core.mail.Mailing;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.config.PolicyCheck;

/** Checks the server, the schedulers and the hooks, and finds settings that have no effect. */
record ServerCheck(ClusterState view, Consumer<Finding> found) {
    void run(Role role) {
        if (!RestoredCopy.isLive(view.server().settings())) {
            found.accept(WARNING.about(
                    "server",
                    "it is a restored copy, so it " + RestoredCopy.EFFECT,
                    "if it is the live cluster: " + RestoredCopy.REMEDY));
        }
        defaultQueue(view.server());
        failures(view.server());
        power(view.server());
        view.scheds().filter(sched -> !sched.isDeputy()).forEach(this::sched);
        if (role.covers(Role.MANAGER)) {
            view.all(Kind.HOOK).forEach(hook -> hook((Hook) hook));
        }
        Stream.of(Kind.SERVER, Kind.SCHED, Kind.QUEUE)
                .flatMap(kind -> view.all(kind).stream())
                .filter(object -> !view.isServersOwn(object))
                .forEach(object -> PolicyCheck.warningsOf(view, object)
                        .forEach(warning -> found.accept(WARNING.about(
                                Words.subject(object), warning, "complete the setting with qmgr, or unset it"))));
    }

    private void defaultQueue(Server server) {
        Queue queue = server.settings()
                .find(Server.DEFAULT_QUEUE)
                .flatMap(view::queue)
                .orElse(null);
        String choose = Words.set(server, "default_queue=QUEUE");
        if (queue == null) {
            found.accept(WARNING.about("server", "it has no default_queue, so every job must name a queue", choose));
        } else if (!queue.isEnabled()) {
            found.accept(WARNING.about(
                    "server",
                    "its default_queue " + queue.name() + " is disabled, so every job must name a queue",
                    "qenable " + queue.name() + ", or " + choose));
        } else if (queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false)) {
            found.accept(ERROR.about(
                    "server", "its default_queue " + queue.name() + " takes jobs only from routing queues", choose));
        }
    }

    private void failures(Server server) {
        Settings settings = server.settings();
        if (settings.get(Server.NODE_FAIL_REQUEUE) == 0) {
            found.accept(ADVICE.about(
                    "server",
                    "node_fail_requeue is 0, so the jobs of a dead node show as running for ever",
                    Words.qmgr("unset server node_fail_requeue")));
        }
        if (settings.has(Mailing.ALERT_TO) && server.mailing().mailer() instanceof Mailer.None) {
            found.accept(WARNING.about(
                    "server",
                    "alert_mail_to has no effect while mailer is none",
                    Words.set(server, "mailer=smtp://HOST")));
        }
        if (!settings.has(Mailing.ALERT_TO) && !settings.has(Mailing.ALERT_WEBHOOK)) {
            found.accept(ADVICE.about(
                    "server", "no mail or webhook tells anyone of alerts", Words.set(server, "alert_mail_to=ADDRESS")));
        }
    }

    private void power(Server server) {
        if (!server.settings().has(PowerSaving.IDLE_TIME)) {
            return;
        }
        if (!server.powerSaving().isOn()) {
            found.accept(WARNING.about(
                    "server",
                    "power_idle_time has no effect without both power commands",
                    Words.set(server, "power_sleep_command=PROGRAM,power_wake_command=PROGRAM")));
        } else if (view.nodes().noneMatch(server.powerSaving()::letsSleep)) {
            found.accept(WARNING.about(
                    "server",
                    "power_idle_time has no effect, since no node may sleep",
                    Words.qmgr("set node NODE poweroff_eligible=True")));
        }
    }

    private void sched(Sched sched) {
        String subject = Words.subject(sched);
        if (sched.lastImport().fault() != null) {
            found.accept(ERROR.about(
                    subject,
                    "its files are not in force: " + sched.lastImport().fault(),
                    "mend the file, and send SIGHUP to the process in its sched.lock"));
        }
        if (sched.partitions().isEmpty()) {
            found.accept(WARNING.about(subject, "it serves no partition", Words.set(sched, "partition=PARTITION")));
        } else if (!sched.isScheduling() && view.queues().anyMatch(sched::serves)) {
            found.accept(WARNING.about(
                    subject, "scheduling is off, so its queues start no jobs", Words.set(sched, "scheduling=True")));
        }
    }

    private void hook(Hook hook) {
        if (hook.settings().get(Hook.ENABLED) && hook.program().size() == 0) {
            found.accept(WARNING.about(
                    Words.subject(hook),
                    "it never runs, since it has no program",
                    Words.qmgr("import hook " + hook.name() + " FILE")));
        } else if (hook.settings().get(Hook.ENABLED) && hook.events().isEmpty()) {
            found.accept(WARNING.about(
                    Words.subject(hook), "it never runs, since it has no event", Words.set(hook, "event=EVENT")));
        }
    }
}
