package org.partita.core.access;

import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.BOOLEAN;
import static org.partita.core.attribute.AttributeType.LIST;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Owner;

/** The access lists of a queue or of the server. A caller must pass each one that is enabled. */
public enum Gate {
    HOST("host", ErrorCode.BAD_HOST),
    USER("user", ErrorCode.UNAUTHORIZED),
    GROUP("group", ErrorCode.UNAUTHORIZED),
    RESV_HOST("resv_host", ErrorCode.BAD_HOST),
    RESV_USER("resv_user", ErrorCode.UNAUTHORIZED),
    RESV_GROUP("resv_group", ErrorCode.UNAUTHORIZED);

    public static final Set<Gate> GENERAL = Collections.unmodifiableSet(EnumSet.range(HOST, GROUP));

    /** The server has these too, for new reservations. */
    public static final Set<Gate> RESERVING = Collections.unmodifiableSet(EnumSet.range(RESV_HOST, RESV_GROUP));

    private final String word;
    private final ErrorCode code;

    Gate(String word, ErrorCode code) {
        this.word = word;
        this.code = code;
    }

    /** Each list comes before its switch, so that replaying them in order does not shut out whoever does so. */
    public static List<Attribute<?>> attributes(Set<Gate> gates) {
        return gates.stream()
                .<Attribute<?>>flatMap(gate -> Stream.of(gate.list(), gate.enable()))
                .toList();
    }

    /**
     * Refuses someone whom a list keeps out.
     *
     * @param place whose settings they are, as in "queue fast"
     */
    public static void require(Set<Gate> gates, Settings settings, String place, Owner who) {
        for (Gate gate : gates) {
            if (gate.isEnabled(settings) && !gate.admits(settings.list(gate.list()), who)) {
                throw gate.code.because(gate.list().name() + " of " + place + " does not admit " + who.text());
            }
        }
    }

    /** Whether someone passes the general lists of a queue. */
    public static boolean letsIn(Settings settings, Owner who) {
        return GENERAL.stream()
                .allMatch(gate -> !gate.isEnabled(settings) || gate.admits(settings.list(gate.list()), who));
    }

    public Attribute<List<String>> list() {
        return settable(
                "acl_" + word + "s",
                switch (this) {
                    case HOST, RESV_HOST -> Acl.WORDS;
                    case USER, RESV_USER -> Acl.USERS;
                    case GROUP, RESV_GROUP -> LIST;
                },
                "The " + word.replace("resv_", "reserving ") + "s that it admits or, after a -, refuses");
    }

    public Attribute<Boolean> enable() {
        return settable("acl_" + word + "_enable", BOOLEAN, "Whether that list applies");
    }

    public boolean isEnabled(Settings settings) {
        return settings.find(enable()).orElse(false);
    }

    private boolean admits(List<String> entries, Owner who) {
        return switch (this) {
            case HOST, RESV_HOST -> Acl.admitsHost(entries, who.host());
            case USER, RESV_USER -> Acl.admitsUser(entries, who.user(), who.host());
            case GROUP, RESV_GROUP -> Acl.admits(entries, who.groups(), who.host());
        };
    }
}
