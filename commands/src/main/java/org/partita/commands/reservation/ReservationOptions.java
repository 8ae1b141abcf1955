package org.partita.commands.reservation;

import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.commands.command.CommandContext;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.mail.MailSettings;
import org.partita.core.qsub.RepeatedOptions;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.NameValueListParser;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.PbsDateTimeParser;
import org.partita.core.syntax.UsageError;
import org.partita.core.value.DurationValue;

/** Declares and parses the options that pbs_rsub and pbs_ralter share. */
record ReservationOptions(CommandContext context) {
    static final Option START = Option.withValue("-R", "start_time", "When it starts: [[[[CC]YY]MM]DD]hhmm[.SS]");
    static final Option END = Option.withValue("-E", "end_time", "When it ends");
    static final Option DURATION = Option.withValue("-D", "duration", "How long it lasts: [[hours:]minutes:]seconds");
    static final Option RESOURCES = Option.withValue("-l", "name=value,...", "Resources, such as select=2:ncpus=4");
    static final Option WAIT = Option.withValue("-I", "seconds", "Wait this long for it to be confirmed or denied");
    static final Option OTHER = Option.withValue(
            "-W", "name=value,...", "delete_idle_time=DURATION; for a new one, sched=NAME or qmove=JOB");

    private static final String QMOVE = "qmove";
    private static final AttributeType<Long> SECONDS = AttributeType.integer(-Integer.MAX_VALUE, Integer.MAX_VALUE);

    private static final Option OWNER = new Option("-u", "list", null);
    private static final Option GROUP = new Option("-g", "list", null);

    /** PBS itself no longer uses these. */
    private static final List<String> WITHOUT_EFFECT =
            List.of("Account_Name", "group_list", "hashname", "Priority", "reserve_type");

    private static final List<AttributeOption> ATTRIBUTE_OPTIONS = List.of(
            AttributeOption.of("-N", "name", ReservationAttributes.NAME),
            AttributeOption.of("-m", "n|abce", ReservationAttributes.MAIL_POINTS),
            AttributeOption.of("-M", "user,...", ReservationAttributes.MAIL_USERS),
            AttributeOption.of("-U", "user,...", ReservationAttributes.USERS),
            AttributeOption.of("-G", "group,...", ReservationAttributes.GROUPS),
            AttributeOption.of("-H", "host,...", ReservationAttributes.HOSTS));

    private record AttributeOption(Option option, String attribute) {
        static AttributeOption of(String name, String label, Attribute<?> attribute) {
            return new AttributeOption(Option.withValue(name, label, attribute.help()), attribute.name());
        }
    }

    /** Returns the shared options, followed by a command's own. */
    static List<Option> sharedOptionsPlus(Option... own) {
        return Stream.of(
                        List.of(START, END, DURATION, RESOURCES, WAIT),
                        ATTRIBUTE_OPTIONS.stream().map(AttributeOption::option).toList(),
                        List.of(OTHER, OWNER, GROUP),
                        List.of(own))
                .flatMap(List::stream)
                .toList();
    }

    @Nullable
    Long start() {
        return time(START, context.now()).map(ZonedDateTime::toEpochSecond).orElse(null);
    }

    /**
     * Omitted parts of the end date are taken from the start, so that a window that is already under way moves to a
     * later day as a whole.
     */
    @Nullable
    Long end() {
        return time(END, time(START, context.now()).orElseGet(context::now))
                .map(ZonedDateTime::toEpochSecond)
                .orElse(null);
    }

    @Nullable
    Long duration() {
        return parseOption(
                        DURATION,
                        "time value",
                        text -> DurationValue.parse(text).seconds())
                .orElse(null);
    }

    Optional<Long> waitSeconds() {
        return parseOption(WAIT, "value", SECONDS.parser().andThen(SECONDS.reader()));
    }

    Map<String, String> resources() {
        return pairs(RESOURCES);
    }

    Map<String, String> attributes() {
        Map<String, String> attributes = otherAttributes();
        attributes.remove(QMOVE);
        if (context.arguments().has(OWNER)) {
            context.warn(
                    "-u has no effect: a reservation belongs to whoever asks for it, and -U and -G say who may use it");
        }
        if (context.arguments().has(GROUP)) {
            context.warn(
                    "-g has no effect: a reservation is in its owner's group, and -G says which groups may use it");
        }
        for (String name : WITHOUT_EFFECT) {
            if (attributes.remove(name) != null) {
                context.warn("-W " + name + " has no effect in Partita");
            }
        }
        ATTRIBUTE_OPTIONS.stream()
                .filter(each -> context.arguments().has(each.option()))
                .forEach(each -> attributes.put(
                        each.attribute(),
                        RepeatedOptions.combine(
                                each.attribute(), context.arguments().all(each.option()))));
        MailSettings.warnings(attributes.getOrDefault(ReservationAttributes.MAIL_USERS.name(), ""))
                .forEach(context::warn);
        return attributes;
    }

    @Nullable
    String qmove() {
        return otherAttributes().get(QMOVE);
    }

    private Map<String, String> otherAttributes() {
        Map<String, String> others = pairs(OTHER);
        if (others.containsKey("force")) {
            throw new CommandFailure(
                    2, "-W force is not supported: a reservation never gets nodes that are promised to others");
        }
        others.keySet().stream()
                .filter(name ->
                        Stream.concat(Stream.of(QMOVE), WITHOUT_EFFECT.stream()).noneMatch(name::equalsIgnoreCase))
                .filter(name -> ReservationAttributes.TABLE.require(name).setBy() == Role.SERVER)
                .forEach(name -> {
                    throw ErrorCode.UNKNOWN_ATTRIBUTE.because("-W cannot set " + name);
                });
        return others;
    }

    private Map<String, String> pairs(Option option) {
        Map<String, String> pairs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        context.arguments().all(option).stream()
                .flatMap(list -> NameValueListParser.parse(list).stream())
                .forEach(pair -> pairs.put(pair.name(), pair.value().orElse("").strip()));
        return pairs;
    }

    private Optional<ZonedDateTime> time(Option option, ZonedDateTime from) {
        return parseOption(option, "time value", text -> PbsDateTimeParser.parse(text, from));
    }

    private <T> Optional<T> parseOption(Option option, String noun, Function<String, T> parser) {
        try {
            return context.arguments().last(option).map(parser);
        } catch (Refusal refusal) {
            throw new UsageError("illegal " + option.name() + " " + noun + " (" + refusal.hint() + ")");
        }
    }
}
