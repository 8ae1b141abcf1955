package org.partita.core.job;

import static org.partita.core.attribute.AttributeFlag.*;
import static org.partita.core.attribute.AttributeType.*;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeFlag;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.mail.MailSettings;
import org.partita.core.value.ByteText;
import org.partita.core.value.Resources;

/**
 * A job's attributes, in the order of qstat -f. Declare a new one with {@link #option}: qsub -W, qalter, status, hooks
 * and the reference page then know it, and apply its {@link AttributeFlag}s.
 */
public final class JobAttributes {
    public static final int MAX_NAME_LENGTH = 236;

    /**
     * The characters allowed in a job's name, as the body of a regex character class. Bytes that are not valid UTF-8
     * count as letters.
     */
    public static final String NAME_CHARACTERS = "\\p{L}\\p{M}\\p{N}" + ByteText.ESCAPE_RANGE + "_+.-";

    public static final AttributeTable TABLE = new AttributeTable();

    public static final Attribute<String> NAME = field(
            "Job_Name",
            matching(
                    "up to " + MAX_NAME_LENGTH + " letters, digits and -_+.",
                    "[" + NAME_CHARACTERS + "]{1," + MAX_NAME_LENGTH + "}"),
            "The job's name");
    public static final Attribute<String> OWNER = computed("Job_Owner", TEXT, "Who submitted it: user@host");
    public static final Attribute<Resources> RESOURCES_USED = computed("resources_used", RESOURCES, "What it has used");
    public static final Attribute<String> STATE = computed(
            "job_state",
            TEXT,
            "Q, H, W, R, S, E or F; B for an array that has begun or a parent whose script has ended; X for a finished subjob of a live array");
    public static final Attribute<String> QUEUE = field("queue", TEXT, "The queue that it is in", FIXED, SCHEDULING);
    public static final Attribute<String> SERVER = computed("server", TEXT, "The server that owns it");
    public static final Attribute<String> ACCOUNT =
            field("Account_Name", USAGE_KEY, "The account to charge", FIXED_WHILE_RUNNING, SCHEDULING);
    public static final Attribute<String> CHECKPOINT = option(Attribute.ownerSettable(
                    "Checkpoint",
                    matching("n or u, since jobs are not checkpointed", "[nu]"),
                    "n or u: jobs are not checkpointed")
            .withDefault("u"));
    public static final Attribute<Long> CREATED = computed("ctime", TIME, "When it was submitted");
    public static final Attribute<Dependencies> DEPEND = field(
            "depend",
            parsed(
                    "TYPE:ID[:ID...] or on:COUNT, separated by commas",
                    Dependencies::parse,
                    all -> all.text(Long::toString)),
            "The jobs that it waits for, and those that wait for it",
            ADDS_ITEMS_ACROSS_SOURCES);
    public static final Attribute<String> ERROR_PATH =
            field("Error_Path", TEXT, "Where standard error goes", ACTS_AS_OWNER);
    public static final Attribute<String> EXEC_HOST = computed("exec_host", TEXT, "The hosts that it runs on");
    public static final Attribute<String> EXEC_VNODE = computed("exec_vnode", TEXT, "What it holds on each node");
    public static final Attribute<Long> START_AFTER = field("Execution_Time", TIME, "The earliest time it may start");
    public static final Attribute<String> GROUP_LIST = field(
            "group_list",
            matching("group[@host][,...]", "[^,@]++(@[^,@]++){0,2}+(,[^,@]++(@[^,@]++){0,2}+)*+"),
            "Which of its owner's groups it runs in",
            FIXED_WHILE_RUNNING,
            ACTS_AS_OWNER,
            ADDS_HOSTS);
    public static final Attribute<String> HOLDS = field(
            "Hold_Types",
            matching("n, or some of u, o and s", "n|[uos]+"),
            "Its holds: user, operator, system",
            ADDS_LETTERS);
    public static final Attribute<Boolean> INTERACTIVE = option(
            "interactive", BOOLEAN, "Whether it runs on the terminal of its qsub; such a job is never rerun", FIXED);
    public static final Attribute<Boolean> TORQUE_ARRAY = option(
            "torque_array", BOOLEAN, "Whether qselect -s lists this array's subjobs in its place. qsub -t sets it");
    public static final Attribute<String> JOIN = field(
            "Join_Path",
            matching("oe, eo or n", "oe|eo|n"),
            "oe sends both streams to the output file, eo to the error file");
    public static final Attribute<String> KEEP = field(
            "Keep_Files",
            matching("n, or some of o, e and d", "n|[oed]{1,3}"),
            "Streams to keep in the home directory (o, e), unless d sends them straight to their paths",
            ADDS_LETTERS);
    public static final Attribute<String> MAIL_POINTS = option(Attribute.ownerSettable(
                    "Mail_Points",
                    matching("n, or some of a, b and e, and j", "n|(?=.*[abe])[abej]{1,4}"),
                    "When to send mail: if it is aborted, begins or ends; j for subjobs too")
            .withDefault("a")
            .with(ADDS_LETTERS));
    public static final Attribute<List<String>> MAIL_USERS =
            option("Mail_Users", MailSettings.LENIENT_ADDRESSES, "Who gets its mail, instead of its owner", ADDS_ITEMS);
    public static final Attribute<Long> MODIFIED = computed("mtime", TIME, "When it last changed");
    public static final Attribute<String> OUTPUT_PATH =
            field("Output_Path", TEXT, "Where standard output goes", ACTS_AS_OWNER);
    public static final Attribute<Long> PRIORITY =
            field("Priority", integer(-1024, 1023), "The priority its owner gave it", SCHEDULING);
    public static final Attribute<Long> QUEUED = computed("qtime", TIME, "When it entered its queue");
    public static final Attribute<Boolean> RERUNNABLE =
            field("Rerunable", BOOLEAN, "Whether it may be started again", SCHEDULING);
    public static final Attribute<Resources> RESOURCE_LIST =
            field("Resource_List", RESOURCES, "What it asks for", SEPARATE_FIELD);
    public static final Attribute<String> SCHEDSELECT = TABLE.declare(
            Attribute.computed("schedselect", TEXT, "Its chunks, with defaults").readBy(Role.OPERATOR));
    public static final Attribute<List<FileTransfer>> STAGE_IN = option(
            "stagein",
            FileTransfer.LIST,
            "Files to copy to its first node before it starts",
            FIXED_WHILE_RUNNING,
            ACTS_AS_OWNER,
            ADDS_ITEMS_ACROSS_SOURCES);
    public static final Attribute<List<FileTransfer>> STAGE_OUT = option(
            "stageout",
            FileTransfer.LIST,
            "Files to move from there after its end",
            FIXED_WHILE_RUNNING,
            ACTS_AS_OWNER,
            ADDS_ITEMS_ACROSS_SOURCES);
    public static final Attribute<Long> STARTED = computed("stime", TIME, "When it started");
    public static final Attribute<Long> ENDED = computed("obittime", TIME, "When its run ended");
    public static final Attribute<Long> SESSION_ID = computed("session_id", INTEGER, "Its session on the first node");
    public static final Attribute<Sandbox> SANDBOX = option(
            "sandbox",
            choice(Sandbox.class, Sandbox::name),
            "PRIVATE starts it in a directory of its own",
            FIXED_WHILE_RUNNING);
    public static final Attribute<String> JOBDIR = computed("jobdir", TEXT, "The directory that it started in");
    public static final Attribute<String> SHELL = option(
            "Shell_Path_List",
            matching("path[@host][,...] with absolute paths", "/[^,]*+(,/[^,]*+)*+"),
            "The shell that starts it, instead of its owner's",
            ACTS_AS_OWNER,
            ADDS_HOSTS);
    public static final Attribute<String> BORROWED_FROM =
            computed("borrowed_from", TEXT, "The partitions whose nodes it borrows, separated by commas");
    public static final Attribute<Long> SUBSTATE = computed("substate", INTEGER, "PBS's number for its state");
    public static final Attribute<Map<String, String>> VARIABLE_LIST = field(
            "Variable_List",
            VARIABLES,
            "Its environment. All but its owner and managers see only PBS_O_WORKDIR",
            SEPARATE_FIELD);
    public static final Attribute<String> UMASK = option(
            "umask",
            matching("an octal number up to 0777", "0?[0-7]{1,3}"),
            "The umask of its processes and output files; unset, 077",
            ACTS_AS_OWNER);
    public static final Attribute<List<String>> USER_LIST =
            option("User_List", LIST, "Whom it may run as: user[@host],... Only its owner can be named", ADDS_ITEMS);
    public static final Attribute<Boolean> CREATE_RESV_FROM_JOB = option(
            "create_resv_from_job", BOOLEAN, "Whether a reservation is to be made of it once it runs", NOT_FOR_ARRAYS);
    public static final Attribute<String> USER = TABLE.declare(
            Attribute.computed("euser", TEXT, "The user that it runs as").readBy(Role.MANAGER));
    public static final Attribute<String> GROUP = TABLE.declare(
            Attribute.computed("egroup", TEXT, "The group that it runs in").readBy(Role.MANAGER));
    public static final Attribute<String> COMMENT = option(
            Attribute.settable("comment", TEXT, "Why it waits, or how it ran, or what an operator has put in its place")
                    .setBy(Role.OPERATOR));
    public static final Attribute<Long> ELIGIBLE = computed("etime", TIME, "When it became free to start");
    public static final Attribute<Long> RUN_COUNT =
            field("run_count", integer(0, 1_000_000), "How often it has been started", FIXED_WHILE_RUNNING);
    public static final Attribute<Long> ELIGIBLE_TIME = computed(
            "eligible_time",
            DURATION,
            "How long it has waited for resources, and not behind its owner's limits, if the server has eligible_time_enable");
    public static final Attribute<Long> ACCRUE_TYPE = computed(
            "accrue_type", INTEGER, "With eligible_time: 1 while it gains none, 2 while it does, 3 while it runs");
    public static final Attribute<Long> STAGEOUT_STATUS =
            computed("Stageout_status", INTEGER, "1 if its output and stageout files were delivered, else 0");
    public static final Attribute<Long> EXIT_STATUS = computed("Exit_status", INTEGER, "How it ended");
    public static final Attribute<String> SUBMIT_ARGUMENTS =
            privateField("Submit_arguments", TEXT, "The qsub command line", FIXED);
    public static final Attribute<String> EXECUTABLE =
            privateField("executable", TEXT, "The program, for a job with no script", SEPARATE_FIELD);
    public static final Attribute<List<String>> ARGUMENT_LIST =
            privateField("argument_list", LIST, "That program's arguments", SEPARATE_FIELD);
    public static final Attribute<Boolean> ARRAY = computed("array", BOOLEAN, "Whether it is an array");
    public static final Attribute<String> ARRAY_ID = computed("array_id", TEXT, "A subjob's array");
    public static final Attribute<Long> ARRAY_INDEX = computed("array_index", INTEGER, "A subjob's index");
    public static final Attribute<String> ARRAY_STATE_COUNT =
            computed("array_state_count", TEXT, "An array's subjobs by state");
    public static final Attribute<ArrayIndices> ARRAY_INDICES = field(
            "array_indices_submitted",
            parsed("X-Y[:STEP], or a list such as 3,7,20-21", ArrayIndices::parse, ArrayIndices::text),
            "Makes it an array, with a subjob for each index",
            FIXED);
    public static final Attribute<String> ARRAY_REMAINING =
            computed("array_indices_remaining", TEXT, "The subjobs that have yet to start");
    public static final Attribute<Optional<Long>> PARENT = field(
            "parent",
            parsed(
                    "a job's id, or none",
                    JobAttributes::parseParent,
                    id -> id.map(JobIds::formatShort).orElse("none")),
            "The job that it is a child of",
            FIXED);
    public static final Attribute<Boolean> ADOPT = option(
            "adopt",
            BOOLEAN,
            "Whether what it and its descendants submit become their children",
            SCHEDULING,
            INHERITED);
    public static final Attribute<Boolean> BLOCK = option(
            "block",
            BOOLEAN,
            "Whether its submitter waits for it, so that a job submitted after its end replaces its output");
    public static final Attribute<Resources> TREE_USED = computed(
            "tree_used",
            RESOURCES,
            "The cput and walltime of it and its descendants, how many jobs they are, and how many have finished");
    public static final Attribute<String> ESTIMATED_NODES =
            computed("estimated.exec_vnode", TEXT, "Where a top job is planned to run");
    public static final Attribute<Long> ESTIMATED_START =
            computed("estimated.start_time", TIME, "When a top job is planned to start");
    public static final Attribute<Long> FINISHED = computed("history_timestamp", TIME, "When it finished");
    public static final Attribute<String> PROJECT =
            field("project", USAGE_KEY, "The project that it belongs to", FIXED_WHILE_RUNNING, SCHEDULING);
    public static final Attribute<String> REMOVE_FILES = option(
            "Remove_Files",
            matching("o, e or oe", "o|e|oe|eo"),
            "Streams whose files are removed if it exits with 0",
            FIXED_WHILE_RUNNING,
            ADDS_LETTERS);
    public static final Attribute<Long> MAX_RUN_SUBJOBS = option(
            "max_run_subjobs",
            integer(0, Integer.MAX_VALUE),
            "The most subjobs of an array that run at once",
            ONLY_FOR_ARRAYS);
    public static final Attribute<String> SUBMIT_HOST = computed("Submit_Host", TEXT, "Where it was submitted");

    private JobAttributes() {}

    private static Optional<Long> parseParent(String text) {
        return text.equalsIgnoreCase("none")
                ? Optional.empty()
                : Optional.of(JobIds.parse(text)
                        .orElseThrow(() -> ErrorCode.BAD_VALUE.because("'" + text + "' is not a job id")));
    }

    /** Declares an attribute that a job stores just as it was given, in {@link JobSpec#options}. */
    private static <T> Attribute<T> option(String name, AttributeType<T> type, String help, AttributeFlag... flags) {
        return option(Attribute.ownerSettable(name, type, help).with(flags));
    }

    /** Declares an option that has a default, or other roles that may set or read it. */
    private static <T> Attribute<T> option(Attribute<T> attribute) {
        return TABLE.declare(attribute.with(OPTION));
    }

    /** Declares an attribute that is stored in a field of its own, and so needs code to set it and to show it. */
    private static <T> Attribute<T> field(String name, AttributeType<T> type, String help, AttributeFlag... flags) {
        return TABLE.declare(Attribute.ownerSettable(name, type, help).with(flags));
    }

    private static <T> Attribute<T> privateField(String name, AttributeType<T> type, String help, AttributeFlag flag) {
        return TABLE.declare(
                Attribute.ownerSettable(name, type, help).with(flag).readBy(Role.OWNER));
    }

    private static <T> Attribute<T> computed(String name, AttributeType<T> type, String help) {
        return TABLE.declare(Attribute.computed(name, type, help));
    }
}
