package org.partita.server.job.command;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeFlag;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.job.FileLocation;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobSpec;
import org.partita.core.job.OutputSpec;
import org.partita.core.job.Owner;
import org.partita.core.qsub.RepeatedOptions;
import org.partita.core.value.Value;

/** Parses the attributes and resources given for a new or altered job, and refuses those that are malformed. */
class JobAttributeParser {
    private final Map<String, String> attributes = new HashMap<>();
    private final Map<String, String> resources;
    private final @Nullable String directory;

    /** Without a directory, relative paths are left as they are, and so refer to the owner's home. */
    JobAttributeParser(
            @Nullable Map<String, String> given, @Nullable Map<String, String> resources, @Nullable String directory) {
        this.resources = orEmpty(resources);
        this.directory = directory;
        orEmpty(given).forEach((name, text) -> {
            Attribute<?> attribute = JobAttributes.TABLE.require(name);
            if (attribute.setBy() == Role.SERVER || attribute.is(AttributeFlag.SEPARATE_FIELD)) {
                throw ErrorCode.READ_ONLY_ATTRIBUTE.about(attribute.name());
            }
            attributes.merge(attribute.name(), text, (a, b) -> RepeatedOptions.combine(name, List.of(a, b)));
        });
    }

    /** Refuses attributes that need a higher role than the job's owner, unless the caller has that role. */
    void requireCanSetAll(Role role) {
        for (String name : attributes.keySet()) {
            Role needed = JobAttributes.TABLE.require(name).setBy();
            if (needed != Role.OWNER && !role.isAtLeast(needed)) {
                throw ErrorCode.READ_ONLY_ATTRIBUTE.about(name);
            }
        }
    }

    /** Refuses the first attribute with this flag that was given. The function gets the attribute's name. */
    void refuseAny(AttributeFlag flag, Function<String, Refusal> refusal) {
        for (Attribute<?> attribute : JobAttributes.TABLE.flagged(flag)) {
            if (has(attribute)) {
                throw refusal.apply(attribute.name());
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

    /** Returns the spec with the given attributes applied, apart from the owner's group and the resources. */
    JobSpec applyTo(JobSpec base, String serverHost) {
        Settings options = options(base.options());
        String user = base.owner().user();
        List<String> users = options.list(JobAttributes.USER_LIST);
        if (!users.stream()
                        .allMatch(entry ->
                                entry.equals(user) || Owner.userOf(entry).equals(user))
                && !JobGroupSelector.nameFor(serverHost, users, user::equals).equals(Optional.of(user))) {
            throw ErrorCode.BAD_USER.because(
                    "a job runs as its owner, so User_List can name only " + user + " for this server");
        }
        OutputSpec outputSpec = base.output();
        return new JobSpec(
                find(JobAttributes.NAME).orElse(base.name()),
                base.owner(),
                base.request(),
                new OutputSpec(
                        path(JobAttributes.OUTPUT_PATH).orElse(outputSpec.stdout()),
                        path(JobAttributes.ERROR_PATH).orElse(outputSpec.stderr()),
                        find(JobAttributes.JOIN).orElse(outputSpec.join()),
                        find(JobAttributes.KEEP).orElse(outputSpec.keep())),
                find(JobAttributes.PROJECT).orElse(base.project()),
                optional(JobAttributes.ACCOUNT, base.account()),
                find(JobAttributes.PRIORITY).map(Long::intValue).orElse(base.priority()),
                find(JobAttributes.RERUNNABLE).orElse(base.rerunnable()),
                optional(JobAttributes.START_AFTER, base.startAfter()),
                options);
    }

    /** The run count can only be raised, because it also numbers the runs and a number must never be reused. */
    Job applyRunCount(Job job) {
        int count = find(JobAttributes.RUN_COUNT).map(Long::intValue).orElse(job.runCount());
        if (count < job.runCount()) {
            throw ErrorCode.BAD_VALUE.about(JobAttributes.RUN_COUNT.name()).because("it can only be raised");
        }
        return job.withRunCount(count);
    }

    String resolvePath(String path) {
        return checkPathLength(
                directory == null || path.startsWith("/")
                        ? path
                        : directory + (directory.endsWith("/") ? "" : "/") + path);
    }

    private static String checkPathLength(String path) {
        InputLimit.PATH_LENGTH.check(path.length());
        return path;
    }

    static Map<String, String> orEmpty(@Nullable Map<String, String> map) {
        return map == null ? Map.of() : map;
    }

    private Settings options(Settings before) {
        Settings options = before;
        for (Attribute<?> option : JobAttributes.TABLE.flagged(AttributeFlag.OPTION)) {
            if (unsets(option)) {
                options = options.without(option);
            } else if (has(option)) {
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
                .map(FileLocation::parse)
                .map(file -> file.host() == null ? resolvePath(file.path()) : checkPathLength(file.text()));
    }

    private Optional<Value> value(Attribute<?> attribute) {
        try {
            return Optional.ofNullable(text(attribute)).map(attribute.type().parser());
        } catch (Refusal refusal) {
            throw refusal.about(attribute.name());
        }
    }
}
