package org.partita.tests.ensemble;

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
import org.partita.core.api.ReservationVerdict;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.json.Json;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.Timetable;
import org.partita.server.TestServer;
import org.partita.server.machine.Caller;
import org.partita.server.machine.reservation.RequestReservation;
import org.partita.server.machine.reservation.ReservationLookup;
import org.partita.server.status.ReservationStatus;

/** Asks an ensemble for reservations in words such as "start=100 duration=60 select=2:ncpus=4", with times from now. */
record Reserving(Ensemble ensemble) {
    /** Lets nothing else happen. */
    String post(Caller caller, String words) {
        return request(caller, words).id();
    }

    ReservationVerdict ask(Caller caller, String words) {
        ReservationVerdict first = request(caller, words);
        ensemble.settle();
        return first.state() == ReservationVerdict.State.DENIED ? first : verdict(first.id());
    }

    ReservationVerdict ask(String words) {
        return ask(TestServer.ALICE, words);
    }

    /** Gives the name of its queue. */
    String confirmed(Caller caller, String words) {
        ReservationVerdict verdict = ask(caller, words);
        assertThat(verdict.state()).as(verdict.toString()).isEqualTo(ReservationVerdict.State.CONFIRMED);
        return get(verdict.id()).queue();
    }

    String confirmed(String words) {
        return confirmed(TestServer.ALICE, words);
    }

    ReservationVerdict verdict(String id) {
        return ensemble.head().desk.verdicts().await(id, Duration.ZERO).result();
    }

    ReservationVerdict alter(String id, String words) {
        return ensemble.settled(ensemble.head().desk.alter(TestServer.ALICE, id, form(words)));
    }

    Reservation get(String id) {
        return ReservationLookup.require(ensemble.server.view(), id);
    }

    boolean exists(String queue) {
        return ensemble.server.view().reservations().ofQueue(queue).isPresent();
    }

    List<String> nodesOf(String id) {
        Timetable timetable = get(id).timetable();
        return timetable
                .placementOf(timetable.first())
                .nodes()
                .distinct()
                .sorted()
                .toList();
    }

    long startsIn(String id) {
        return get(id).timetable().first().start() - ensemble.server.now();
    }

    /** As pbs_rstat gets it. */
    JsonNode status(String id) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
            new ReservationStatus(ensemble.head().desk.verdicts()::objectionsTo)
                    .write(
                            json,
                            new JobVisibility(
                                    ensemble.server.view(), get(id).spec().owner(), Role.MANAGER),
                            get(id));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Json.read(text.toString(), JsonNode.class);
    }

    ReservationRequest form(String words) {
        Map<String, String> rest = new LinkedHashMap<>();
        Stream.of(words.split(" "))
                .map(word -> word.split("=", 2))
                .forEach(pair -> rest.put(pair[0], pair[pair.length - 1]));
        Map<String, String> attributes = new LinkedHashMap<>();
        ReservationAttributes.TABLE.all().stream()
                .map(Attribute::name)
                .filter(rest::containsKey)
                .forEach(name -> attributes.put(name, rest.remove(name)));
        long now = ensemble.server.now();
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

    private ReservationVerdict request(Caller caller, String words) {
        return ensemble.server.run(new RequestReservation(caller, form(words), null));
    }

    private static Long number(String text, long from) {
        return text == null ? null : Long.valueOf(from + Long.parseLong(text));
    }
}
