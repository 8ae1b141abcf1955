package org.partita.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationResponse;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.json.Json;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.server.StateMachineFixture;
import org.partita.server.reservation.ReservationStatusWriter;
import org.partita.server.reservation.command.RequestReservation;
import org.partita.server.reservation.command.ReservationLookup;
import org.partita.server.state.AuthenticatedCaller;

/**
 * Requests reservations from an in-process cluster with options such as "start=100 duration=60 select=2:ncpus=4". Times
 * are in seconds from now.
 */
public record ReservationFixture(InProcessCluster cluster) {
    /** Requests a reservation and returns its id, without delivering any message. */
    public String requestOnly(AuthenticatedCaller caller, String options) {
        return request(caller, options).id();
    }

    public ReservationResponse requestAndAwait(AuthenticatedCaller caller, String options) {
        ReservationResponse first = request(caller, options);
        cluster.runUntilIdle();
        return first.state() == ReservationResponse.State.DENIED ? first : response(first.id());
    }

    public ReservationResponse requestAndAwait(String options) {
        return requestAndAwait(StateMachineFixture.ALICE, options);
    }

    /** Requests a reservation that must be confirmed, and returns the name of its queue. */
    public String reserve(AuthenticatedCaller caller, String options) {
        ReservationResponse verdict = requestAndAwait(caller, options);
        assertThat(verdict.state()).as(verdict.toString()).isEqualTo(ReservationResponse.State.CONFIRMED);
        return get(verdict.id()).queue();
    }

    public String reserve(String options) {
        return reserve(StateMachineFixture.ALICE, options);
    }

    public ReservationResponse response(String id) {
        return cluster.activeServer()
                .assembly
                .reservations
                .confirmer
                .confirmationWaiters()
                .await(id, Duration.ZERO)
                .result();
    }

    public ReservationResponse alter(String id, String options) {
        return cluster.awaitResult(cluster.activeServer()
                .assembly
                .reservations
                .confirmer
                .alter(StateMachineFixture.ALICE, id, parseRequest(options)));
    }

    public Reservation get(String id) {
        return ReservationLookup.require(cluster.server.view(), id);
    }

    public boolean exists(String queue) {
        return cluster.server.view().reservations().ofQueue(queue).isPresent();
    }

    public List<String> nodesOf(String id) {
        ReservationTimetable timetable = get(id).timetable();
        return timetable
                .placementOf(timetable.first())
                .nodes()
                .distinct()
                .sorted()
                .toList();
    }

    public long secondsUntilStart(String id) {
        return get(id).timetable().first().start() - cluster.server.now();
    }

    /** Returns the reservation's status as pbs_rstat receives it. */
    public JsonNode status(String id) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
            new ReservationStatusWriter(cluster.activeServer()
                            .assembly
                            .reservations
                            .confirmer
                            .confirmationWaiters()::objectionsTo)
                    .write(
                            json,
                            new JobVisibility(
                                    cluster.server.view(), get(id).spec().owner(), Role.MANAGER),
                            get(id));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Json.read(text.toString(), JsonNode.class);
    }

    public ReservationRequest parseRequest(String options) {
        Map<String, String> rest = new LinkedHashMap<>();
        Stream.of(options.split(" "))
                .map(word -> word.split("=", 2))
                .forEach(pair -> rest.put(pair[0], pair[pair.length - 1]));
        Map<String, String> attributes = new LinkedHashMap<>();
        ReservationAttributes.TABLE.all().stream()
                .map(Attribute::name)
                .filter(rest::containsKey)
                .forEach(name -> attributes.put(name, rest.remove(name)));
        long now = cluster.server.now();
        Long start = number(rest.remove("start"), now);
        Long end = number(rest.remove("end"), now);
        Long duration = number(rest.remove("duration"), 0);
        boolean earliest = rest.remove("earliest") != null;
        String rule = rest.remove("rrule");
        String hosts = rest.remove("hosts");
        String qmove = rest.remove("qmove");
        String job = rest.remove("job");
        return new ReservationRequest(
                start,
                end,
                duration,
                earliest,
                rule,
                rule == null ? null : "UTC",
                attributes,
                rest,
                hosts == null ? null : List.of(hosts.split(",")),
                qmove,
                job);
    }

    private ReservationResponse request(AuthenticatedCaller caller, String options) {
        return cluster.server.run(new RequestReservation(caller, parseRequest(options), null));
    }

    private static Long number(String text, long from) {
        return text == null ? null : Long.valueOf(from + Long.parseLong(text));
    }
}
