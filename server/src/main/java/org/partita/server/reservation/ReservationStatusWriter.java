package org.partita.server.reservation;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ReservationResponse;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.fit.ReservationNodeFit;
import org.partita.core.job.JobIds;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.server.http.AttributeJsonWriter;

/** Writes a reservation as JSON, in the order of its attribute table. */
public final class ReservationStatusWriter {
    private static final int DEGRADED_SUBSTATE = 10;

    private final Function<Reservation, List<ReservationResponse.Objection>> objections;

    public ReservationStatusWriter(Function<Reservation, List<ReservationResponse.Objection>> objections) {
        this.objections = objections;
    }

    public void write(JsonGenerator json, JobVisibility reader, Reservation reservation) throws IOException {
        ClusterState view = reader.state();
        Optional<Occurrence> degraded = ReservationNodeFit.firstDegraded(view, reservation);
        Settings shown = withState(baseAttributes(view, reservation), reservation.phase(), degraded.isPresent());
        json.writeStartObject();
        json.writeStringField("id", reservation.id(view.server().name()));
        AttributeJsonWriter out =
                new AttributeJsonWriter(json, view.catalog(), reader.role(), reader.visibleAttributes(reservation));
        for (Attribute<?> attribute : ReservationAttributes.TABLE.all()) {
            if (attribute.equals(ReservationAttributes.RESOURCE_LIST)) {
                out.resources(
                        attribute,
                        reservation
                                .request()
                                .resources()
                                .with(
                                        BuiltInResources.WALLTIME,
                                        new DurationValue(
                                                reservation.timetable().first().seconds()))
                                .sorted());
            } else if (attribute.equals(ReservationAttributes.VARIABLE_LIST)) {
                out.variables(attribute, variables(reservation.spec()));
            } else if (attribute.equals(ReservationAttributes.COMMENT)) {
                out.text(ReservationAttributes.COMMENT, comment(view, reservation, degraded));
            } else {
                out.value(attribute, shown.value(attribute));
            }
        }
        out.finish();
        json.writeEndObject();
    }

    private static Settings baseAttributes(ClusterState view, Reservation reservation) {
        ReservationSpec spec = reservation.spec();
        ReservationTimetable timetable = reservation.timetable();
        Settings shown = spec.settings()
                .with(ReservationAttributes.OWNER, new Text(spec.owner().text()))
                .with(
                        ReservationAttributes.START,
                        new IntegerValue(timetable.first().start()))
                .with(
                        ReservationAttributes.END,
                        new IntegerValue(timetable.first().end()))
                .with(
                        ReservationAttributes.SECONDS,
                        new IntegerValue(timetable.first().seconds()))
                .with(ReservationAttributes.QUEUE, reservation.queue())
                .with(ReservationAttributes.USERS, new TextList(reservation.authorizedUsers()))
                .with(ReservationAttributes.SERVER, view.server().name())
                .with(ReservationAttributes.CREATED, new IntegerValue(reservation.createdAt()))
                .with(ReservationAttributes.MODIFIED, new IntegerValue(reservation.modifiedAt()))
                .with(
                        ReservationAttributes.COUNT,
                        new IntegerValue(timetable.past()
                                + (long) timetable.occurrences().size()))
                .with(ReservationAttributes.SUBMIT_HOST, new Text(spec.owner().host()));
        if (!timetable.placements().isEmpty()) {
            shown = shown.with(
                            ReservationAttributes.NODES,
                            new Text(timetable.placementOf(timetable.first()).execVnode()))
                    .with(ReservationAttributes.PARTITION, reservation.partition());
        }
        if (spec.recurrence() != null) {
            shown = shown.with(ReservationAttributes.RULE, spec.recurrence().rule())
                    .with(ReservationAttributes.INDEX, new IntegerValue(timetable.past() + 1L));
        }
        return spec.origin() == null
                ? shown
                : shown.with(
                        ReservationAttributes.JOB,
                        JobIds.format(spec.origin().job(), view.server().name()));
    }

    /**
     * Uses PBS's state names and numbers. As in PBS, a running reservation shows that it is degraded only in its
     * substate.
     */
    private static Settings withState(Settings shown, Reservation.Phase phase, boolean degraded) {
        record State(String name, int number) {}
        State state = switch (phase) {
            case UNCONFIRMED -> new State("RESV_UNCONFIRMED", 1);
            case CONFIRMED -> new State(degraded ? "RESV_DEGRADED" : "RESV_CONFIRMED", 2);
            case RUNNING -> new State("RESV_RUNNING", 5);
            case ENDING -> new State("RESV_BEING_DELETED", 7);
        };
        return shown.with(ReservationAttributes.STATE, state.name())
                .with(ReservationAttributes.SUBSTATE, new IntegerValue(degraded ? DEGRADED_SUBSTATE : state.number()));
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
