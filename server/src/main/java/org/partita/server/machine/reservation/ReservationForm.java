package org.partita.server.machine.reservation;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ReservationRequest;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.error.Spelling;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.Scheduled;
import org.partita.core.job.Job;
import org.partita.core.request.Request;
import org.partita.core.request.Requests;
import org.partita.core.request.SoftMem;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.server.machine.job.AskedResources;
import org.partita.server.machine.job.NamedResources;

/** Reads the fields of a request for a reservation, and refuses those that are malformed or impossible. */
record ReservationForm(ReservationRequest request, ClusterState state, Role role, long now) {
    /** A start that was "now" when it was typed is not refused for that. */
    static final long LATE_SECONDS = 60;

    private static final int MOST_YEARS_AHEAD = 100;
    private static final Set<String> ONLY_FOR_JOBS =
            Set.of(BuiltIn.SOFT_WALLTIME, BuiltIn.MIN_WALLTIME, BuiltIn.MAX_WALLTIME, BuiltIn.PREEMPT_TARGETS);

    /** What a reservation for a job asks for. */
    static Request likeJob(ClusterState state, Job job) {
        return Scheduled.request(state, job)
                .only(name -> !ONLY_FOR_JOBS.contains(name) && !name.equals(BuiltIn.WALLTIME));
    }

    /** The given attributes on top of some. An empty value unsets one. */
    Settings settings(Settings before) {
        Settings settings = before;
        for (Map.Entry<String, String> given : Objects.requireNonNullElse(
                        request.attributes(), Map.<String, String>of())
                .entrySet()) {
            Attribute<?> attribute = ReservationAttributes.TABLE.require(given.getKey());
            if (attribute.setBy() == Role.SERVER) {
                throw ErrorCode.READ_ONLY_ATTRIBUTE.about(attribute.name());
            }
            try {
                settings = given.getValue().isBlank()
                        ? settings.without(attribute)
                        : settings.with(attribute, given.getValue());
            } catch (Refusal refusal) {
                throw refusal.about(attribute.name());
            }
        }
        settings.find(ReservationAttributes.SCHED)
                .filter(sched -> !before.has(ReservationAttributes.SCHED))
                .filter(sched -> state.sched(sched).isEmpty())
                .ifPresent(sched -> {
                    throw ErrorCode.UNKNOWN_SCHED
                            .about(sched)
                            .because(Spelling.hint(
                                    sched, state.scheds().map(Sched::name).toList()));
                });
        return settings;
    }

    /** What -l gives, apart from a walltime, which stands for the duration. */
    Resources resources() {
        Resources given = allResources().without(BuiltIn.WALLTIME);
        given.only(ONLY_FOR_JOBS::contains).values().keySet().stream()
                .findFirst()
                .ifPresent(name -> {
                    throw ErrorCode.BAD_VALUE.about("Resource_List." + name).because("it is only for jobs");
                });
        return given;
    }

    /** An amount that it did not name is not reserved, since one chunk's default would have to do for all its jobs. */
    static Request request(ClusterState state, Resources given) {
        Requests requests = new Requests(
                state.catalog(),
                Resources.NONE,
                state.catalog()
                        .filter(
                                state.server().settings().resources(Server.DEFAULT_CHUNK),
                                def -> !def.isPooled() || def.name().equals(BuiltIn.NCPUS)));
        return SoftMem.bookingMem(requests.build(given));
    }

    Request build(Resources given) {
        Request built = request(state, given);
        NamedResources.check(built, state.catalog());
        PoolFit.check(
                        state.catalog(),
                        Reason.Level.SERVER,
                        state.server().settings().resources(Server.RESOURCES_AVAILABLE),
                        Resources.NONE,
                        built)
                .ifPresent(reason -> {
                    throw ErrorCode.RESOURCE_LIMIT.because(reason.text());
                });
        return built;
    }

    boolean givesTimes() {
        return request.start() != null || request.end() != null || duration() != null;
    }

    /** For a new reservation. */
    Occurrence times() {
        if (!request.earliest()) {
            return fromTwo(request.start(), request.end(), duration(), true);
        }
        if (request.end() != null || duration() == null) {
            throw ErrorCode.BAD_TIME.because("the earliest slot takes a duration and no end");
        }
        return fromTwo(Math.max(now, Objects.requireNonNullElse(request.start(), now)), null, duration(), true);
    }

    /** For an alteration. A new start alone keeps the end, and a new end or duration alone keeps the start. */
    Occurrence times(Occurrence before) {
        Long start = request.start();
        Long end = request.end();
        Long duration = duration();
        if (start == null && (end == null || duration == null)) {
            return fromTwo(
                    before.start(),
                    end == null && duration == null ? Long.valueOf(before.end()) : end,
                    duration,
                    false);
        }
        return fromTwo(start, end == null && duration == null ? Long.valueOf(before.end()) : end, duration, true);
    }

    static void requireInReach(long time, long now) {
        if (time > now + Duration.ofDays(365L * MOST_YEARS_AHEAD).toSeconds()) {
            throw ErrorCode.BAD_TIME.because("a reservation must end within " + MOST_YEARS_AHEAD + " years");
        }
    }

    /** Refuses fields that mean nothing for one kind of request. */
    void refuse(String kind, Map<String, Boolean> given) {
        given.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .sorted()
                .findFirst()
                .ifPresent(field -> {
                    throw ErrorCode.INVALID_REQUEST.because(kind + " takes no " + field);
                });
    }

    private Occurrence fromTwo(@Nullable Long start, @Nullable Long end, @Nullable Long duration, boolean startIsNew) {
        List<Long> given =
                Stream.of(start, end, duration).filter(Objects::nonNull).toList();
        if (given.size() < 2) {
            throw ErrorCode.BAD_TIME.because("give two of start, end and duration");
        }
        if (given.stream().anyMatch(time -> time < 0)) {
            throw ErrorCode.BAD_TIME.because("a time or a duration may not be negative");
        }
        given.forEach(time -> requireInReach(time, now));
        long from = start != null ? start : requireNonNull(end) - requireNonNull(duration);
        long until = end != null ? end : from + requireNonNull(duration);
        requireInReach(until, now);
        if (until <= from) {
            throw ErrorCode.BAD_TIME.because("the end must come after the start");
        }
        if (duration != null && until - from != duration) {
            throw ErrorCode.BAD_TIME.because(
                    "the start and the end are " + (until - from) + " s apart, not " + duration);
        }
        if (until <= now || (startIsNew && from < now - LATE_SECONDS)) {
            throw ErrorCode.BAD_TIME.because("the " + (until <= now ? "end" : "start") + " is in the past");
        }
        return new Occurrence(from, until, 0);
    }

    private @Nullable Long duration() {
        Resources given = allResources();
        if (!given.has(BuiltIn.WALLTIME)) {
            return request.duration();
        }
        if (request.duration() != null && request.duration() != given.amount(BuiltIn.WALLTIME)) {
            throw ErrorCode.BAD_TIME.because("the walltime and the duration differ");
        }
        return given.amount(BuiltIn.WALLTIME);
    }

    private Resources allResources() {
        return AskedResources.parse(Objects.requireNonNullElse(request.resources(), Map.of()), state.catalog(), role);
    }
}
