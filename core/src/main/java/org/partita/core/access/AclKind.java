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

/** The kinds of access control list that a queue or the server has. A caller must pass each list that is enabled. */
public enum AclKind {
    HOST("host", ErrorCode.BAD_HOST),
    USER("user", ErrorCode.UNAUTHORIZED),
    GROUP("group", ErrorCode.UNAUTHORIZED),
    RESV_HOST("resv_host", ErrorCode.BAD_HOST),
    RESV_USER("resv_user", ErrorCode.UNAUTHORIZED),
    RESV_GROUP("resv_group", ErrorCode.UNAUTHORIZED);

    public static final Set<AclKind> GENERAL = Collections.unmodifiableSet(EnumSet.range(HOST, GROUP));

    /** The additional lists with which the server controls who may create reservations. */
    public static final Set<AclKind> FOR_RESERVATIONS =
            Collections.unmodifiableSet(EnumSet.range(RESV_HOST, RESV_GROUP));

    private final String attributeStem;
    private final ErrorCode code;

    AclKind(String attributeStem, ErrorCode code) {
        this.attributeStem = attributeStem;
        this.code = code;
    }

    /**
     * Returns the attributes of these lists. Each list comes before its enable flag, so that an admin who replays them
     * in order is not locked out halfway.
     */
    public static List<Attribute<?>> attributes(Set<AclKind> kinds) {
        return kinds.stream()
                .<Attribute<?>>flatMap(kind -> Stream.of(kind.listAttribute(), kind.enableAttribute()))
                .toList();
    }

    /**
     * Throws a refusal if an enabled list does not admit the caller.
     *
     * @param place the owner of the settings, for the message, as in "queue fast"
     */
    public static void requireAdmitted(Set<AclKind> kinds, Settings settings, String place, Owner caller) {
        for (AclKind kind : kinds) {
            if (kind.isEnabled(settings) && !kind.admits(settings.list(kind.listAttribute()), caller)) {
                throw kind.code.because(
                        kind.listAttribute().name() + " of " + place + " does not admit " + caller.text());
            }
        }
    }

    /** Returns whether the caller passes a queue's enabled host, user and group lists. */
    public static boolean passesGeneralLists(Settings settings, Owner caller) {
        return GENERAL.stream()
                .allMatch(
                        kind -> !kind.isEnabled(settings) || kind.admits(settings.list(kind.listAttribute()), caller));
    }

    public Attribute<List<String>> listAttribute() {
        return settable(
                "acl_" + attributeStem + "s",
                switch (this) {
                    case HOST, RESV_HOST -> Acl.HOSTS;
                    case USER, RESV_USER -> Acl.USERS;
                    case GROUP, RESV_GROUP -> LIST;
                },
                "The " + attributeStem.replace("resv_", "reserving ") + "s that it admits or, after a -, refuses");
    }

    public Attribute<Boolean> enableAttribute() {
        return settable("acl_" + attributeStem + "_enable", BOOLEAN, "Whether that list applies");
    }

    public boolean isEnabled(Settings settings) {
        return settings.find(enableAttribute()).orElse(false);
    }

    private boolean admits(List<String> entries, Owner caller) {
        return switch (this) {
            case HOST, RESV_HOST -> Acl.admitsHost(entries, caller.host());
            case USER, RESV_USER -> Acl.admitsUser(entries, caller.user(), caller.host());
            case GROUP, RESV_GROUP -> Acl.admits(entries, caller.groups(), caller.host());
        };
    }
}
