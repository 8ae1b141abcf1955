package org.partita.server.config.check;

import static org.partita.core.api.ConfigCheckReport.Level.ADVICE;
import static org.partita.core.api.ConfigCheckReport.Level.ERROR;
import static org.partita.core.api.ConfigCheckReport.Level.WARNING;

import java.util.function.Consumer;
import java.util.stream.Stream;
import org.partita.core.api.ConfigCheckReport.Finding;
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
record ServerConfigCheck(ClusterState view, Consumer<Finding> found) {
    void run(Role role) {
        if (!RestoredCopy.isLive(view.server().settings())) {
            found.accept(WARNING.finding(
                    "server",
                    "it is a restored copy, so it " + RestoredCopy.EFFECT,
                    "if it is the live cluster: " + RestoredCopy.REMEDY));
        }
        checkDefaultQueue(view.server());
        checkFailureHandling(view.server());
        checkPowerSaving(view.server());
        view.scheds().filter(sched -> !sched.isAutomatic()).forEach(this::checkSched);
        if (role.isAtLeast(Role.MANAGER)) {
            view.all(ObjectKind.HOOK).forEach(hook -> checkHook((Hook) hook));
        }
        Stream.of(ObjectKind.SERVER, ObjectKind.SCHED, ObjectKind.QUEUE)
                .flatMap(kind -> view.all(kind).stream())
                .filter(object -> !view.isServerGenerated(object))
                .forEach(object -> PolicyValidator.warningsOf(view, object)
                        .forEach(warning -> found.accept(WARNING.finding(
                                FindingText.subject(object), warning, "complete the setting with qmgr, or unset it"))));
    }

    private void checkDefaultQueue(Server server) {
        Queue queue = server.settings()
                .find(Server.DEFAULT_QUEUE)
                .flatMap(view::queue)
                .orElse(null);
        String choose = FindingText.qmgrSet(server, "default_queue=QUEUE");
        if (queue == null) {
            found.accept(WARNING.finding("server", "it has no default_queue, so every job must name a queue", choose));
        } else if (!queue.isEnabled()) {
            found.accept(WARNING.finding(
                    "server",
                    "its default_queue " + queue.name() + " is disabled, so every job must name a queue",
                    "qenable " + queue.name() + ", or " + choose));
        } else if (queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false)) {
            found.accept(ERROR.finding(
                    "server", "its default_queue " + queue.name() + " takes jobs only from routing queues", choose));
        }
    }

    private void checkFailureHandling(Server server) {
        Settings settings = server.settings();
        if (settings.get(Server.NODE_FAIL_REQUEUE) == 0) {
            found.accept(ADVICE.finding(
                    "server",
                    "node_fail_requeue is 0, so the jobs of a dead node show as running for ever",
                    FindingText.qmgr("unset server node_fail_requeue")));
        }
        if (settings.has(MailSettings.ALERT_TO) && server.mailSettings().mailer() instanceof Mailer.None) {
            found.accept(WARNING.finding(
                    "server",
                    "alert_mail_to has no effect while mailer is none",
                    FindingText.qmgrSet(server, "mailer=smtp://HOST")));
        }
        if (!settings.has(MailSettings.ALERT_TO) && !settings.has(MailSettings.ALERT_WEBHOOK)) {
            found.accept(ADVICE.finding(
                    "server",
                    "no mail or webhook tells anyone of alerts",
                    FindingText.qmgrSet(server, "alert_mail_to=ADDRESS")));
        }
    }

    private void checkPowerSaving(Server server) {
        if (!server.settings().has(PowerSavingSettings.IDLE_TIME)) {
            return;
        }
        if (!server.powerSavingSettings().isEnabled()) {
            found.accept(WARNING.finding(
                    "server",
                    "power_idle_time has no effect without both power commands",
                    FindingText.qmgrSet(server, "power_sleep_command=PROGRAM,power_wake_command=PROGRAM")));
        } else if (view.nodes().noneMatch(server.powerSavingSettings()::canPowerOff)) {
            found.accept(WARNING.finding(
                    "server",
                    "power_idle_time has no effect, since no node may sleep",
                    FindingText.qmgr("set node NODE poweroff_eligible=True")));
        }
    }

    private void checkSched(Sched sched) {
        String subject = FindingText.subject(sched);
        if (sched.lastImport().fault() != null) {
            found.accept(ERROR.finding(
                    subject,
                    "its files are not in force: " + sched.lastImport().fault(),
                    "mend the file, and send SIGHUP to the process in its sched.lock"));
        }
        if (sched.partitions().isEmpty()) {
            found.accept(WARNING.finding(
                    subject, "it serves no partition", FindingText.qmgrSet(sched, "partition=PARTITION")));
        } else if (!sched.isScheduling() && view.queues().anyMatch(sched::serves)) {
            found.accept(WARNING.finding(
                    subject,
                    "scheduling is off, so its queues start no jobs",
                    FindingText.qmgrSet(sched, "scheduling=True")));
        }
    }

    private void checkHook(Hook hook) {
        if (hook.settings().get(Hook.ENABLED) && hook.program().size() == 0) {
            found.accept(WARNING.finding(
                    FindingText.subject(hook),
                    "it never runs, since it has no program",
                    FindingText.qmgr("import hook " + hook.name() + " FILE")));
        } else if (hook.settings().get(Hook.ENABLED) && hook.events().isEmpty()) {
            found.accept(WARNING.finding(
                    FindingText.subject(hook),
                    "it never runs, since it has no event",
                    FindingText.qmgrSet(hook, "event=EVENT")));
        }
    }
}
