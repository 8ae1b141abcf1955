package org.partita.core.cluster;

import java.util.List;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Settings;

/** The server attributes that control automatic schedulers (auto_sched) and automatic routing (auto_route). */
public record AutomationSettings(Settings settings) {
    public static final Attribute<Boolean> AUTO_SCHED = Attribute.settable(
            "auto_sched", AttributeType.BOOLEAN, "Whether it starts and stops schedulers as the work needs them");
    public static final Attribute<Double> PASS_TIME = Attribute.settable(
            "auto_sched_pass_time",
            AttributeType.REAL.requiring("a number of seconds, such as 0.5", seconds -> seconds >= 0),
            "The default scheduler's work is split if its passes take longer; unset, 1");
    public static final Attribute<Long> QUIET_TIME = Attribute.settable(
            "auto_sched_quiet_time",
            AttributeType.SECONDS.requiring("at least one second", seconds -> seconds > 0),
            "A scheduler that was started on demand stops after so long without need; unset, 300");
    public static final Attribute<Boolean> AUTO_ROUTE = Attribute.settable(
            "auto_route", AttributeType.BOOLEAN, "Whether a job that names no queue goes where it can start soonest");

    private static final long DEFAULT_IDLE_TIMEOUT_SECONDS = 300;

    static List<Attribute<?>> attributes() {
        return List.of(AUTO_SCHED, PASS_TIME, QUIET_TIME, AUTO_ROUTE);
    }

    public boolean isAutoSchedEnabled() {
        return settings.isOn(AUTO_SCHED);
    }

    public boolean isAutoRouteEnabled() {
        return settings.isOn(AUTO_ROUTE);
    }

    public long splitThresholdMicros() {
        return (long) (settings.find(PASS_TIME).orElse(1.0) * 1e6);
    }

    public long idleTimeoutSeconds() {
        return settings.find(QUIET_TIME).orElse(DEFAULT_IDLE_TIMEOUT_SECONDS);
    }
}
