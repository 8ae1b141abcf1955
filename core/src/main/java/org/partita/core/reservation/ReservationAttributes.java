package org.partita.core.reservation;

import static org.partita.core.attribute.AttributeFlag.ADDS_ITEMS;
import static org.partita.core.attribute.AttributeFlag.ADDS_LETTERS;
import static org.partita.core.attribute.AttributeFlag.NEVER_HIDDEN;
import static org.partita.core.attribute.AttributeType.DURATION;
import static org.partita.core.attribute.AttributeType.INTEGER;
import static org.partita.core.attribute.AttributeType.LIST;
import static org.partita.core.attribute.AttributeType.RESOURCES;
import static org.partita.core.attribute.AttributeType.TEXT;
import static org.partita.core.attribute.AttributeType.TIME;
import static org.partita.core.attribute.AttributeType.VARIABLES;

import java.util.List;
import java.util.Map;
import org.partita.core.access.AclKind;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeFlag;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.job.JobAttributes;
import org.partita.core.mail.MailSettings;
import org.partita.core.value.Resources;

/** A reservation's attributes, in the order of pbs_rstat -f. */
public final class ReservationAttributes {
    public static final AttributeTable TABLE = new AttributeTable();
    public static final Attribute<String> NAME = ownerSettable("Reserve_Name", JobAttributes.NAME.type(), "Its name");
    public static final Attribute<String> OWNER = computed("Reserve_Owner", TEXT, "Who asked for it: user@host");
    public static final Attribute<String> STATE = computed(
            "reserve_state",
            TEXT,
            "RESV_UNCONFIRMED, RESV_CONFIRMED, RESV_DEGRADED, RESV_RUNNING or RESV_BEING_DELETED",
            NEVER_HIDDEN);
    public static final Attribute<Long> SUBSTATE =
            computed("reserve_substate", INTEGER, "PBS's number for its state; 10 while it is degraded", NEVER_HIDDEN);
    public static final Attribute<Long> START =
            computed("reserve_start", TIME, "When its present or next occurrence starts", NEVER_HIDDEN);
    public static final Attribute<Long> END = computed("reserve_end", TIME, "When that ends", NEVER_HIDDEN);
    public static final Attribute<Long> SECONDS =
            computed("reserve_duration", INTEGER, "The seconds between the two", NEVER_HIDDEN);
    public static final Attribute<String> QUEUE = computed("queue", TEXT, "The queue of its jobs", NEVER_HIDDEN);
    public static final Attribute<Resources> RESOURCE_LIST = computed("Resource_List", RESOURCES, "What it asks for");
    public static final Attribute<String> NODES =
            computed("resv_nodes", TEXT, "What that occurrence holds on each node", NEVER_HIDDEN);
    public static final Attribute<List<String>> USERS = ownerSettable(
            "Authorized_Users",
            AclKind.USER.listAttribute().type(),
            "Who may submit to it, beside its owner",
            ADDS_ITEMS);
    public static final Attribute<List<String>> GROUPS =
            ownerSettable("Authorized_Groups", LIST, "If set, only these groups' members may", ADDS_ITEMS);
    public static final Attribute<List<String>> HOSTS = ownerSettable(
            "Authorized_Hosts", AclKind.HOST.listAttribute().type(), "If set, only from these hosts", ADDS_ITEMS);
    public static final Attribute<String> MAIL_POINTS = ownerSettable(
            "Mail_Points",
            AttributeType.matching("n, or some of a, b, c and e", "n|[abce]{1,4}"),
            "When to send mail: if it is aborted, begins, is confirmed or ends; unset, ac",
            ADDS_LETTERS);
    public static final Attribute<List<String>> MAIL_USERS = ownerSettable(
            "Mail_Users", MailSettings.LENIENT_ADDRESSES, "Who gets its mail, instead of its owner", ADDS_ITEMS);
    public static final Attribute<String> SERVER = computed("server", TEXT, "The server that owns it", NEVER_HIDDEN);
    public static final Attribute<Long> CREATED = computed("ctime", TIME, "When it was asked for");
    public static final Attribute<Long> MODIFIED = computed("mtime", TIME, "When it last changed");
    public static final Attribute<Map<String, String>> VARIABLE_LIST =
            computed("Variable_List", VARIABLES, "Its owner's name, host and time zone");
    public static final Attribute<String> RULE =
            computed("reserve_rrule", TEXT, "The rule of a standing reservation", NEVER_HIDDEN);
    public static final Attribute<Long> INDEX =
            computed("reserve_index", INTEGER, "The number of its present or next occurrence, from 1", NEVER_HIDDEN);
    public static final Attribute<Long> COUNT =
            computed("reserve_count", INTEGER, "How many occurrences it has in all", NEVER_HIDDEN);
    public static final Attribute<Long> IDLE_TIME =
            ownerSettable("delete_idle_time", DURATION, "An occurrence ends once it has run no job for this long");
    public static final Attribute<String> JOB = computed("reserve_job", TEXT, "The job that it was made for");
    public static final Attribute<String> SCHED = ownerSettable("sched", TEXT, "The only scheduler to ask for it");
    public static final Attribute<String> SUBMIT_HOST = computed("Submit_Host", TEXT, "Where it was asked for");
    public static final Attribute<String> PARTITION =
            computed("partition", TEXT, "The partition that holds it", NEVER_HIDDEN);
    public static final Attribute<String> COMMENT = computed("comment", TEXT, "Why it is unconfirmed or degraded");

    private ReservationAttributes() {}

    private static <T> Attribute<T> ownerSettable(
            String name, AttributeType<T> type, String help, AttributeFlag... flags) {
        return TABLE.declare(Attribute.ownerSettable(name, type, help).with(flags));
    }

    private static <T> Attribute<T> computed(String name, AttributeType<T> type, String help, AttributeFlag... flags) {
        return TABLE.declare(Attribute.computed(name, type, help).with(flags));
    }
}
