package org.partita.server.reservation;

import static org.partita.core.reservation.ReservationAttributes.*;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ReservationResponse;
import org.partita.core.attribute.Attribute;
import org.partita.core.fit.ReservationNodeFit;
import org.partita.core.job.JobIds;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Resources;
import org.partita.core.value.TextList;
import org.partita.server.http.AttributeJsonWriter;

/** Writes a reservation as JSON, in the order of its attribute table. */
public final class ReservationStatusWriter {
    private static final int DEGRADED_SUBSTATE = 10;

    private record PbsState(String name, int number) {}

    private final Function<Reservation, List<ReservationResponse.Objection>> objections;

    public ReservationStatusWriter(Function<Reservation, List<ReservationResponse.Objection>> objections) {
        this.objections = objections;
    }

    public void write(JsonGenerator json, JobVisibility reader, Reservation reservation) throws IOException {
        ClusterState view = reader.state();
        IdentityHashMap<Attribute<?>, @Nullable Object> computed = computedValues(view, reservation);
        json.writeStartObject();
        json.writeStringField("id", reservation.id(view.server().name()));
        AttributeJsonWriter out =
                new AttributeJsonWriter(json, view.catalog(), reader.role(), reader.visibleAttributes(reservation));
        for (Attribute<?> attribute : TABLE.all()) {
            out.write(
                    attribute,
                    computed.getOrDefault(
                            attribute, reservation.spec().settings().value(attribute)));
        }
        out.finish();
        json.writeEndObject();
    }

    private IdentityHashMap<Attribute<?>, @Nullable Object> computedValues(ClusterState view, Reservation reservation) {
        ReservationSpec spec = reservation.spec();
        ReservationTimetable timetable = reservation.timetable();
        Occurrence next = timetable.first();
        Optional<Occurrence> degraded = ReservationNodeFit.firstDegraded(view, reservation);
        PbsState state = pbsState(reservation.phase(), degraded.isPresent());
        Resources requested = reservation.request().resources();
        IdentityHashMap<Attribute<?>, @Nullable Object> values = new IdentityHashMap<>();
        values.put(OWNER, spec.owner().text());
        values.put(STATE, state.name());
        values.put(SUBSTATE, degraded.isPresent() ? DEGRADED_SUBSTATE : state.number());
        values.put(START, next.start());
        values.put(END, next.end());
        values.put(SECONDS, next.seconds());
        values.put(QUEUE, reservation.queue());
        values.put(
                RESOURCE_LIST,
                requested
                        .with(BuiltInResources.WALLTIME, new DurationValue(next.seconds()))
                        .sorted());
        values.put(USERS, new TextList(reservation.authorizedUsers()));
        values.put(SERVER, view.server().name());
        values.put(CREATED, reservation.createdAt());
        values.put(MODIFIED, reservation.modifiedAt());
        values.put(VARIABLE_LIST, variables(spec));
        values.put(COUNT, timetable.past() + timetable.occurrences().size());
        values.put(SUBMIT_HOST, spec.owner().host());
        values.put(COMMENT, comment(view, reservation, degraded));
        if (!timetable.placements().isEmpty()) {
            values.put(NODES, timetable.placementOf(next).execVnode());
            values.put(PARTITION, reservation.partition());
        }
        if (spec.recurrence() != null) {
            values.put(RULE, spec.recurrence().rule());
            values.put(INDEX, timetable.past() + 1);
        }
        if (spec.origin() != null) {
            values.put(JOB, JobIds.format(spec.origin().job(), view.server().name()));
        }
        return values;
    }

    /** As in PBS, a running reservation shows that it is degraded only in its substate. */
    private static PbsState pbsState(Reservation.Phase phase, boolean degraded) {
        return switch (phase) {
            case UNCONFIRMED -> new PbsState("RESV_UNCONFIRMED", 1);
            case CONFIRMED -> new PbsState(degraded ? "RESV_DEGRADED" : "RESV_CONFIRMED", 2);
            case RUNNING -> new PbsState("RESV_RUNNING", 5);
            case ENDING -> new PbsState("RESV_BEING_DELETED", 7);
        };
    }

    private static Map<String, String> variables(ReservationSpec spec) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("PBS_O_LOGNAME", spec.owner().user());
        variables.put("PBS_O_HOST", spec.owner().host());
        if (spec.recurrence() != null) {
            variables.put("PBS_TZID", spec.recurrence().zone());
        }
        return variables;
    }

    private @Nullable String comment(ClusterState view, Reservation reservation, Optional<Occurrence> degraded) {
        String said = ReservationResponse.Objection.textOf(objections.apply(reservation));
        if (reservation.phase() == Reservation.Phase.UNCONFIRMED) {
            return "Unconfirmed: " + (said.isEmpty() ? "the schedulers are being asked" : said);
        }
        return degraded.map(
                        occurrence -> ReservationNodeFit.lostNodes(view, reservation, occurrence).entrySet().stream()
                                .map(loss -> "node " + loss.getKey() + " " + loss.getValue())
                                .collect(Collectors.joining(
                                        ", ", "Degraded: ", said.isEmpty() ? "" : "; no replacement yet, " + said)))
                .orElse(null);
    }
}
