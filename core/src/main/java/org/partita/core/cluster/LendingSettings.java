package org.partita.core.cluster;

import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.BOOLEAN;
import static org.partita.core.attribute.AttributeType.SECONDS;
import static org.partita.core.attribute.AttributeType.integer;

import java.time.Duration;
import java.util.List;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Settings;

/**
 * The attributes that control how a partition lends and borrows nodes. The server's attributes of the same names apply
 * to the queues and nodes that are in no partition.
 */
public record LendingSettings(Settings settings) {
    /** The longest time that a guest job gets between SIGTERM and SIGKILL, whatever its queue's kill_delay. */
    public static final long KILL_DELAY_SECONDS = 2;

    public static final Attribute<Boolean> LEND_ENABLE =
            settable("lend_enable", BOOLEAN, "Whether other partitions may borrow its idle nodes");
    public static final Attribute<Long> LEND_MAX_NODES = settable(
            "lend_max_nodes", integer(0, Integer.MAX_VALUE), "The most nodes that it lends at once; unset, all");
    public static final Attribute<Long> LEND_GRACE = settable(
            "lend_grace",
            SECONDS.requiring(
                    "at most a week", seconds -> seconds <= Duration.ofDays(7).toSeconds()),
            "Seconds that a guest runs on once its node is needed; unset, 30");
    public static final Attribute<Boolean> BORROW_ENABLE =
            settable("borrow_enable", BOOLEAN, "Whether its rerunnable jobs may use nodes that others lend");
    public static final Attribute<Long> BORROW_MAX_EVICTIONS = settable(
            "borrow_max_evictions",
            integer(1, Integer.MAX_VALUE),
            "A job that has been evicted this often borrows no more; unset, 2");

    public static final Attribute<List<String>> LENT_NODES =
            Attribute.computed("lent_nodes", AttributeType.LIST, "Its nodes that other partitions' jobs run on");
    public static final Attribute<List<String>> BORROWED_NODES = Attribute.computed(
            "borrowed_nodes", AttributeType.LIST, "The nodes of other partitions that its jobs run on");

    private static final long DEFAULT_GRACE_SECONDS = 30;
    private static final long DEFAULT_MAX_EVICTIONS = 2;

    static List<Attribute<?>> attributes() {
        return List.of(
                LEND_ENABLE,
                LEND_MAX_NODES,
                LEND_GRACE,
                BORROW_ENABLE,
                BORROW_MAX_EVICTIONS,
                LENT_NODES,
                BORROWED_NODES);
    }

    public boolean isLendingEnabled() {
        return settings.isOn(LEND_ENABLE);
    }

    public boolean isBorrowingEnabled() {
        return settings.isOn(BORROW_ENABLE);
    }

    public long maxLentNodes() {
        return settings.find(LEND_MAX_NODES).orElse(Long.MAX_VALUE);
    }

    public long graceSeconds() {
        return settings.find(LEND_GRACE).orElse(DEFAULT_GRACE_SECONDS);
    }

    public long maxEvictions() {
        return settings.find(BORROW_MAX_EVICTIONS).orElse(DEFAULT_MAX_EVICTIONS);
    }
}
