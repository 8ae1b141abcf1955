package org.partita.server.config.check;

import static org.partita.server.config.check.Findings.qmgr;
import static org.partita.server.config.check.Findings.qmgrSet;

import java.util.stream.Stream;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.PowerSavingSettings;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.mail.MailSettings;
import org.partita.core.mail.Mailer;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.state.ClusterState;
import org.partita.server.config.command.PolicyValidator;

/** Checks the server, the schedulers and the hooks, and finds settings that have no effect. */
record ServerConfigCheck(ClusterState view, Findings found) {
    void run(Role role) {
        Server server = view.server();
        if (!RestoredCopy.isLive(server.settings())) {
            found.warn(
                    server,
                    "it is a restored copy, so it " + RestoredCopy.EFFECT,
                    "if it is the live cluster: " + RestoredCopy.REMEDY);
        }
        checkDefaultQueue(server);
        checkFailureHandling(server);
        checkPowerSaving(server);
        view.scheds().filter(sched -> !sched.isAutomatic()).forEach(this::checkSched);
        if (role.isAtLeast(Role.MANAGER)) {
            view.all(ObjectKind.HOOK).forEach(hook -> checkHook((Hook) hook));
        }
        Stream.of(ObjectKind.SERVER, ObjectKind.SCHED, ObjectKind.QUEUE)
                .flatMap(kind -> view.all(kind).stream())
                .filter(object -> !view.isServerGenerated(object))
                .forEach(object -> PolicyValidator.warningsOf(view, object)
                        .forEach(
                                warning -> found.warn(object, warning, "complete the setting with qmgr, or unset it")));
    }

    private void checkDefaultQueue(Server server) {
        Queue queue = server.settings()
                .find(Server.DEFAULT_QUEUE)
                .flatMap(view::queue)
                .orElse(null);
        String choose = qmgrSet(server, "default_queue=QUEUE");
        if (queue == null) {
            found.warn(server, "it has no default_queue, so every job must name a queue", choose);
        } else if (!queue.isEnabled()) {
            found.warn(
                    server,
                    "its default_queue " + queue.name() + " is disabled, so every job must name a queue",
                    "qenable " + queue.name() + ", or " + choose);
        } else if (queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false)) {
            found.error(server, "its default_queue " + queue.name() + " takes jobs only from routing queues", choose);
        }
    }

    private void checkFailureHandling(Server server) {
        Settings settings = server.settings();
        if (settings.get(Server.NODE_FAIL_REQUEUE) == 0) {
            found.advise(
                    server,
                    "node_fail_requeue is 0, so the jobs of a dead node show as running for ever",
                    qmgr("unset server node_fail_requeue"));
        }
        if (settings.has(MailSettings.ALERT_TO) && server.mailSettings().mailer() instanceof Mailer.None) {
            found.warn(
                    server, "alert_mail_to has no effect while mailer is none", qmgrSet(server, "mailer=smtp://HOST"));
        }
        if (!settings.has(MailSettings.ALERT_TO) && !settings.has(MailSettings.ALERT_WEBHOOK)) {
            found.advise(server, "no mail or webhook tells anyone of alerts", qmgrSet(server, "alert_mail_to=ADDRESS"));
        }
    }

    private void checkPowerSaving(Server server) {
        if (!server.settings().has(PowerSavingSettings.IDLE_TIME)) {
            return;
        }
        if (!server.powerSavingSettings().isEnabled()) {
            found.warn(
                    server,
                    "power_idle_time has no effect without both power commands",
                    qmgrSet(server, "power_sleep_command=PROGRAM,power_wake_command=PROGRAM"));
        } else if (view.nodes().noneMatch(server.powerSavingSettings()::canPowerOff)) {
            found.warn(
                    server,
                    "power_idle_time has no effect, since no node may sleep",
                    qmgr("set node NODE poweroff_eligible=True"));
        }
    }

    private void checkSched(Sched sched) {

        if (sched.lastImport().fault() != null) {
            found.error(
                    sched,
                    "its files are not in force: " + sched.lastImport().fault(),
                    "mend the file, and send SIGHUP to the process in its sched.lock");
        }
        if (sched.partitions().isEmpty()) {
            found.warn(sched, "it serves no partition", qmgrSet(sched, "partition=PARTITION"));
        } else if (!sched.isScheduling() && view.queues().anyMatch(sched::serves)) {
            found.warn(sched, "scheduling is off, so its queues start no jobs", qmgrSet(sched, "scheduling=True"));
        }
    }

    private void checkHook(Hook hook) {
        if (hook.settings().get(Hook.ENABLED) && hook.program().size() == 0) {
            found.warn(hook, "it never runs, since it has no program", qmgr("import hook " + hook.name() + " FILE"));
        } else if (hook.settings().get(Hook.ENABLED) && hook.events().isEmpty()) {
            found.warn(hook, "it never runs, since it has no event", qmgrSet(hook, "event=EVENT"));
        }
    }
}
