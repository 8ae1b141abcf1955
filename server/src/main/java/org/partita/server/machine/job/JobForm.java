package org.partita.server.machine.job;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Location;
import org.partita.core.job.Output;
import org.partita.core.job.Owner;
import org.partita.core.qsub.RepeatedOptions;
import org.partita.core.value.Value;

/** Reads the attributes and resources that someone gives a job, new or old, and refuses those that are malformed. */
class JobForm {

    private static final Set<Attribute<?>> GIVEN_ELSEWHERE = Set.of(
            JobAttributes.RESOURCE_LIST,
            JobAttributes.VARIABLE_LIST,
            JobAttributes.EXECUTABLE,
            JobAttributes.ARGUMENT_LIST);

    private final Map<String, String> attributes = new HashMap<>();
    private final Map<String, String> resources;
    private final @Nullable String directory;

    /** Without a directory, relative paths stay relative, to the owner's home. */
    JobForm(@Nullable Map<String, String> given, @Nullable Map<String, String> resources, @Nullable String directory) {
        this.resources = orEmpty(resources);
        this.directory = directory;
        orEmpty(given).forEach((name, text) -> {
            Attribute<?> attribute = JobAttributes.TABLE.require(name);
            if (attribute.setBy() == Role.SERVER || GIVEN_ELSEWHERE.contains(attribute)) {
                throw ErrorCode.READ_ONLY_ATTRIBUTE.about(attribute.name());
            }
            attributes.merge(attribute.name(), text, (a, b) -> RepeatedOptions.combined(name, List.of(a, b)));
        });
    }

    /** Refuses the attributes that take more than to be the job's owner. */
    void requireRights(Role role) {
        for (String name : attributes.keySet()) {
            Role needed = JobAttributes.TABLE.require(name).setBy();
            if (needed != Role.OWNER && !role.covers(needed)) {
                throw ErrorCode.READ_ONLY_ATTRIBUTE.about(name);
            }
        }
    }

    <T> Optional<T> find(Attribute<T> attribute) {
        return value(attribute).map(attribute.type().reader());
    }

    @Nullable
    String text(Attribute<?> attribute) {
        return attributes.get(attribute.name());
    }

    boolean has(Attribute<?> attribute) {
        return text(attribute) != null;
    }

    Map<String, String> resources() {
        return resources;
    }

    /** A spec with what this form gives, apart from the owner's group and the resources. */
    JobSpec over(JobSpec base, String serverHost) {
        Settings options = options(base.options());
        String user = base.owner().user();
        List<String> users = options.list(JobAttributes.USER_LIST);
        if (!users.stream()
                        .allMatch(entry ->
                                entry.equals(user) || Owner.userOf(entry).equals(user))
                && !GroupList.nameFor(serverHost, users, user::equals).equals(Optional.of(user))) {
            throw ErrorCode.BAD_USER.because(
                    "a job runs as its owner, so User_List can name only " + user + " for this server");
        }
        Output output = base.output();
        return new JobSpec(
                find(JobAttributes.NAME).orElse(base.name()),
                base.owner(),
                base.request(),
                new Output(
                        path(JobAttributes.OUTPUT_PATH).orElse(output.stdout()),
                        path(JobAttributes.ERROR_PATH).orElse(output.stderr()),
                        find(JobAttributes.JOIN).orElse(output.join()),
                        find(JobAttributes.KEEP).orElse(output.keep())),
                find(JobAttributes.PROJECT).orElse(base.project()),
                optional(JobAttributes.ACCOUNT, base.account()),
                find(JobAttributes.PRIORITY).map(Long::intValue).orElse(base.priority()),
                find(JobAttributes.RERUNNABLE).orElse(base.rerunnable()),
                optional(JobAttributes.START_AFTER, base.startAfter()),
                options);
    }

    /** The count also numbers the runs, and a number must never be used twice. */
    Job counted(Job job) {
        int count = find(JobAttributes.RUN_COUNT).map(Long::intValue).orElse(job.runCount());
        if (count < job.runCount()) {
            throw ErrorCode.BAD_VALUE.about(JobAttributes.RUN_COUNT.name()).because("it can only be raised");
        }
        return job.withRunCount(count);
    }

    String resolve(String path) {
        return bounded(
                directory == null || path.startsWith("/")
                        ? path
                        : directory + (directory.endsWith("/") ? "" : "/") + path);
    }

    private static String bounded(String path) {
        Limit.PATH_LENGTH.check(path.length());
        return path;
    }

    static Map<String, String> orEmpty(@Nullable Map<String, String> map) {
        return map == null ? Map.of() : map;
    }

    private Settings options(Settings before) {
        Settings options = before;
        for (Attribute<?> option : JobAttributes.options()) {
            if (unsets(option)) {
                options = options.without(option);
            } else if (text(option) != null) {
                options = options.with(option, value(option).orElseThrow());
            }
        }
        return options;
    }

    private <T> @Nullable T optional(Attribute<T> attribute, @Nullable T before) {
        return unsets(attribute) ? null : find(attribute).orElse(before);
    }

    boolean unsets(Attribute<?> attribute) {
        return "".equals(text(attribute));
    }

    private Optional<String> path(Attribute<String> attribute) {
        return find(attribute)
                .filter(text -> !text.isEmpty())
                .map(Location::parse)
                .map(file -> file.host() == null ? resolve(file.path()) : bounded(file.text()));
    }

    private Optional<Value> value(Attribute<?> attribute) {
        try {
            return Optional.ofNullable(text(attribute)).map(attribute.type().parser());
        } catch (Refusal refusal) {
            throw refusal.about(attribute.name());
        }
    }
}
