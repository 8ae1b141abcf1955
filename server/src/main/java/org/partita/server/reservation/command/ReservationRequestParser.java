package org.partita.server.reservation.command;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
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
import org.partita.core.error.SpellingSuggester;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.request.SoftMem;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.server.job.command.RequestReferenceValidator;
import org.partita.server.job.command.RequestedResourceParser;

/** Parses the fields of a reservation request, and refuses those that are malformed or impossible. */
record ReservationRequestParser(ReservationRequest request, ClusterState state, Role role, long now) {
    /** How far in the past a start may be, so that one that meant "now" when it was typed is not refused. */
    static final long START_GRACE_SECONDS = 60;

    private static final int MAX_YEARS_AHEAD = 100;
    private static final Set<String> ONLY_FOR_JOBS = Set.of(
            BuiltInResources.SOFT_WALLTIME,
            BuiltInResources.MIN_WALLTIME,
            BuiltInResources.MAX_WALLTIME,
            BuiltInResources.PREEMPT_TARGETS);

    /** Returns the resource request of a reservation made for a job. */
    static ResourceRequest requestForJob(ClusterState state, Job job) {
        return EffectiveRequest.of(state, job)
                .only(name -> !ONLY_FOR_JOBS.contains(name) && !name.equals(BuiltInResources.WALLTIME));
    }

    /** Applies the request's attributes to the given settings. An empty value unsets an attribute. */
    Settings settings(Settings before) {
        Settings settings = before;
        Map<String, String> attributes = Objects.requireNonNullElse(request.attributes(), Map.of());
        for (Map.Entry<String, String> given : attributes.entrySet()) {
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
        String sched = settings.find(ReservationAttributes.SCHED).orElse(null);
        if (sched != null
                && !before.has(ReservationAttributes.SCHED)
                && state.sched(sched).isEmpty()) {
            List<String> known = state.scheds().map(Sched::name).toList();
            throw ErrorCode.UNKNOWN_SCHED.about(sched).because(SpellingSuggester.didYouMean(sched, known));
        }
        return settings;
    }

    /** Returns the resources given with -l, apart from walltime, which stands for the duration. */
    Resources resources() {
        Resources given = allResources().without(BuiltInResources.WALLTIME);
        for (String name : given.values().keySet()) {
            if (ONLY_FOR_JOBS.contains(name)) {
                throw ErrorCode.BAD_VALUE.about("Resource_List." + name).because("it is only for jobs");
            }
        }
        return given;
    }

    /**
     * Builds the resource request. Apart from ncpus, an amount that was not named is not reserved, because one chunk's
     * default would have to serve all the reservation's jobs.
     */
    static ResourceRequest request(ClusterState state, Resources given) {
        Resources defaults = state.server().settings().resources(Server.DEFAULT_CHUNK);
        Resources chunk = state.catalog()
                .filter(defaults, def -> !def.isPooled() || def.name().equals(BuiltInResources.NCPUS));
        return SoftMem.ignoringSoftMem(new ResourceRequestBuilder(state.catalog(), Resources.NONE, chunk).build(given));
    }

    ResourceRequest buildRequest(Resources given) {
        ResourceRequest built = request(state, given);
        RequestReferenceValidator.check(built, state.catalog());
        Resources available = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        PoolFit.check(state.catalog(), Reason.Level.SERVER, available, Resources.NONE, built)
                .ifPresent(reason -> {
                    throw ErrorCode.RESOURCE_LIMIT.because(reason.text());
                });
        return built;
    }

    boolean hasTimes() {
        return request.start() != null || request.end() != null || duration() != null;
    }

    /** Returns the times of a new reservation. */
    Occurrence times() {
        if (!request.earliest()) {
            return resolveTimes(request.start(), request.end(), duration(), true);
        }
        if (request.end() != null || duration() == null) {
            throw ErrorCode.BAD_TIME.because("the earliest slot takes a duration and no end");
        }
        return resolveTimes(Math.max(now, Objects.requireNonNullElse(request.start(), now)), null, duration(), true);
    }

    /**
     * Returns the times after an alteration. A new start alone keeps the end, and a new end or duration alone keeps the
     * start.
     */
    Occurrence times(Occurrence before) {
        Long start = request.start();
        Long end = request.end();
        Long duration = duration();
        boolean keepsStart = start == null && (end == null || duration == null);
        Long until = end == null && duration == null ? Long.valueOf(before.end()) : end;
        return resolveTimes(keepsStart ? Long.valueOf(before.start()) : start, until, duration, !keepsStart);
    }

    static void requireNotTooFarAhead(long time, long now) {
        if (time > now + Duration.ofDays(365L * MAX_YEARS_AHEAD).toSeconds()) {
            throw ErrorCode.BAD_TIME.because("a reservation must end within " + MAX_YEARS_AHEAD + " years");
        }
    }

    /** Refuses fields that do not apply to this kind of request. */
    void refuseFields(String kind, Map<String, Boolean> given) {
        new TreeMap<>(given).forEach((field, isGiven) -> {
            if (isGiven) {
                throw ErrorCode.INVALID_REQUEST.because(kind + " takes no " + field);
            }
        });
    }

    private Occurrence resolveTimes(
            @Nullable Long start, @Nullable Long end, @Nullable Long duration, boolean startIsNew) {
        List<Long> given =
                Stream.of(start, end, duration).filter(Objects::nonNull).toList();
        if (given.size() < 2) {
            throw ErrorCode.BAD_TIME.because("give two of start, end and duration");
        }
        if (given.stream().anyMatch(time -> time < 0)) {
            throw ErrorCode.BAD_TIME.because("a time or a duration may not be negative");
        }
        given.forEach(time -> requireNotTooFarAhead(time, now));
        long from = start != null ? start : requireNonNull(end) - requireNonNull(duration);
        long until = end != null ? end : from + requireNonNull(duration);
        requireNotTooFarAhead(until, now);
        if (until <= from) {
            throw ErrorCode.BAD_TIME.because("the end must come after the start");
        }
        if (duration != null && until - from != duration) {
            throw ErrorCode.BAD_TIME.because(
                    "the start and the end are " + (until - from) + " s apart, not " + duration);
        }
        if (until <= now || (startIsNew && from < now - START_GRACE_SECONDS)) {
            throw ErrorCode.BAD_TIME.because("the " + (until <= now ? "end" : "start") + " is in the past");
        }
        return new Occurrence(from, until, 0);
    }

    private @Nullable Long duration() {
        Resources given = allResources();
        if (!given.has(BuiltInResources.WALLTIME)) {
            return request.duration();
        }
        if (request.duration() != null && request.duration() != given.amount(BuiltInResources.WALLTIME)) {
            throw ErrorCode.BAD_TIME.because("the walltime and the duration differ");
        }
        return given.amount(BuiltInResources.WALLTIME);
    }

    private Resources allResources() {
        return RequestedResourceParser.parse(
                Objects.requireNonNullElse(request.resources(), Map.of()), state.catalog(), role);
    }
}
