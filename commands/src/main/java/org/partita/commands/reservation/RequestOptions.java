package org.partita.commands.reservation;

import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.commands.command.Call;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.mail.Mailing;
import org.partita.core.qsub.RepeatedOptions;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.FutureTime;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Pairs;
import org.partita.core.syntax.UsageError;
import org.partita.core.value.Span;

/** The options that pbs_rsub and pbs_ralter share, and what they ask for. */
record RequestOptions(Call call) {
    static final Option START = Option.valued("-R", "start_time", "When it starts: [[[[CC]YY]MM]DD]hhmm[.SS]");
    static final Option END = Option.valued("-E", "end_time", "When it ends");
    static final Option DURATION = Option.valued("-D", "duration", "How long it lasts: [[hours:]minutes:]seconds");
    static final Option RESOURCES = Option.valued("-l", "name=value,...", "Resources, such as select=2:ncpus=4");
    static final Option WAIT = Option.valued("-I", "seconds", "Wait this long for it to be confirmed or denied");
    static final Option OTHER =
            Option.valued("-W", "name=value,...", "delete_idle_time=DURATION; for a new one, sched=NAME or qmove=JOB");

    private static final String QMOVE = "qmove";
    private static final AttributeType<Long> SECONDS = AttributeType.integer(-Integer.MAX_VALUE, Integer.MAX_VALUE);

    private static final Option OWNER = new Option("-u", "list", null);
    private static final Option GROUP = new Option("-g", "list", null);

    /** PBS itself no longer uses these. */
    private static final List<String> WITHOUT_EFFECT =
            List.of("Account_Name", "group_list", "hashname", "Priority", "reserve_type");

    private static final List<Setter> SETTERS = List.of(
            Setter.of("-N", "name", ReservationAttributes.NAME),
            Setter.of("-m", "n|abce", ReservationAttributes.MAIL_POINTS),
            Setter.of("-M", "user,...", ReservationAttributes.MAIL_USERS),
            Setter.of("-U", "user,...", ReservationAttributes.USERS),
            Setter.of("-G", "group,...", ReservationAttributes.GROUPS),
            Setter.of("-H", "host,...", ReservationAttributes.HOSTS));

    private record Setter(Option option, String attribute) {
        static Setter of(String name, String label, Attribute<?> attribute) {
            return new Setter(Option.valued(name, label, attribute.help()), attribute.name());
        }
    }

    /** These, then a command's own. */
    static List<Option> and(Option... own) {
        return Stream.of(
                        List.of(START, END, DURATION, RESOURCES, WAIT),
                        SETTERS.stream().map(Setter::option).toList(),
                        List.of(OTHER, OWNER, GROUP),
                        List.of(own))
                .flatMap(List::stream)
                .toList();
    }

    @Nullable
    Long start() {
        return time(START, now()).map(ZonedDateTime::toEpochSecond).orElse(null);
    }

    /** What it leaves out of the date follows from the start, so that a window that is under way moves on as a whole. */
    @Nullable
    Long end() {
        return time(END, time(START, now()).orElseGet(this::now))
                .map(ZonedDateTime::toEpochSecond)
                .orElse(null);
    }

    @Nullable
    Long duration() {
        return read(DURATION, "time value", text -> Span.parse(text).seconds()).orElse(null);
    }

    Optional<Long> waitSeconds() {
        return read(WAIT, "value", SECONDS.parser().andThen(SECONDS.reader()));
    }

    Map<String, String> resources() {
        return pairs(RESOURCES);
    }

    Map<String, String> attributes() {
        Map<String, String> attributes = others();
        attributes.remove(QMOVE);
        if (call.arguments().has(OWNER)) {
            call.warn(
                    "-u has no effect: a reservation belongs to whoever asks for it, and -U and -G say who may use it");
        }
        if (call.arguments().has(GROUP)) {
            call.warn("-g has no effect: a reservation is in its owner's group, and -G says which groups may use it");
        }
        for (String name : WITHOUT_EFFECT) {
            if (attributes.remove(name) != null) {
                call.warn("-W " + name + " has no effect in Partita");
            }
        }
        SETTERS.stream()
                .filter(setter -> call.arguments().has(setter.option()))
                .forEach(setter -> attributes.put(
                        setter.attribute(),
                        RepeatedOptions.combined(
                                setter.attribute(), call.arguments().all(setter.option()))));
        Mailing.warnings(attributes.getOrDefault(ReservationAttributes.MAIL_USERS.name(), ""))
                .forEach(call::warn);
        return attributes;
    }

    @Nullable
    String qmove() {
        return others().get(QMOVE);
    }

    private Map<String, String> others() {
        Map<String, String> others = pairs(OTHER);
        if (others.containsKey("force")) {
            throw new Failure(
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
        call.arguments().all(option).stream()
                .flatMap(list -> Pairs.parse(list).stream())
                .forEach(pair -> pairs.put(pair.name(), pair.value().orElse("").strip()));
        return pairs;
    }

    private Optional<ZonedDateTime> time(Option option, ZonedDateTime from) {
        return read(option, "time value", text -> FutureTime.parse(text, from));
    }

    private <T> Optional<T> read(Option option, String noun, Function<String, T> parser) {
        try {
            return call.arguments().last(option).map(parser);
        } catch (Refusal refusal) {
            throw new UsageError("illegal " + option.name() + " " + noun + " (" + refusal.hint() + ")");
        }
    }

    private ZonedDateTime now() {
        return ZonedDateTime.now(call.invocation().clock());
    }
}
