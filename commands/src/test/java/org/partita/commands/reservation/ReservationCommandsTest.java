package org.partita.commands.reservation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.api.ReservationResponse.State.CONFIRMED;
import static org.partita.core.api.ReservationResponse.State.DENIED;
import static org.partita.core.api.ReservationResponse.State.UNCONFIRMED;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.ReservationResponse;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.Json;

class ReservationCommandsTest {
    private static final String POST = "POST /api/v1/reservations";
    private static final String VERDICT = "GET /api/v1/reservations/R3.pbshost/verdict";
    private static final ReservationResponse.Objection FULL =
            new ReservationResponse.Objection("sa", "a", "Not enough free nodes available");
    private static final String STATUS = """
        {"id": "R3.pbshost", "Reserve_Owner": "alice@login", "reserve_state": "RESV_CONFIRMED", "queue": "R3",
         "reserve_start": %d, "reserve_end": %d, "reserve_duration": 3600, "Resource_List": {"ncpus": 6},
         "Authorized_Users": ["alice@login", "bob"]}""";

    private final FakeApiServer server = new FakeApiServer();
    private final FakeInvocation alice = new FakeInvocation();

    @Test
    void withoutWaitingItPrintsTheIdAsUnconfirmed() {
        server.answer(POST, verdict(UNCONFIRMED));
        assertThat(rsub("-R 203004011000 -D 1:00:00 -l select=2:ncpus=4 -l place=excl -N class -U bob -W Sched=sa"))
                .isEqualTo(new CommandResult(0, "R3.pbshost UNCONFIRMED\n", ""));
        assertThat(Json.text(sent()))
                .isEqualTo(Json.text(new ReservationRequest(
                        at("2030-04-01T10:00"),
                        null,
                        3600L,
                        false,
                        null,
                        null,
                        new TreeMap<>(Map.of("Authorized_Users", "bob", "Reserve_Name", "class", "Sched", "sa")),
                        new TreeMap<>(Map.of("place", "excl", "select", "2:ncpus=4")),
                        null,
                        null,
                        null)));
    }

    @ParameterizedTest
    @CsvSource({
        "1100, 1300, 2030-03-16T11:00, 2030-03-16T13:00",
        "2300, 0100, 2030-03-15T23:00, 2030-03-16T01:00",
        "06011000, 1200, 2030-06-01T10:00, 2030-06-01T12:00"
    })
    void anEndWithoutADateFollowsTheStart(String from, String until, String start, String end) {
        server.answer(POST, verdict(UNCONFIRMED));
        rsub("-R " + from + " -E " + until);
        assertThat(List.of(sent().start(), sent().end())).containsExactly(at(start), at(end));
    }

    @Test
    void aStandingWindowThatIsUnderWayRollsAsAWhole() {
        server.answer(POST, verdict(UNCONFIRMED));
        alice.withVariable("PBS_TZID", "UTC");
        rsub("-R 1100 -E 1300 -r FREQ=DAILY;COUNT=3");
        assertThat(List.of(sent().start(), sent().end()))
                .containsExactly(at("2030-03-16T11:00"), at("2030-03-16T13:00"));
    }

    @Test
    void aDenialGivesEachSchedulersReasonOnStderrEvenAfterAnOutage() {
        server.answer(POST, verdict(UNCONFIRMED)).unreachable(VERDICT).answer(VERDICT, verdict(DENIED, FULL));
        assertThat(rsub("--earliest -D 60 -I 10"))
                .isEqualTo(new CommandResult(
                        0,
                        "R3.pbshost DENIED\n",
                        "pbs_rsub: scheduler sa (partition a): Not enough free nodes available\n"));
    }

    @Test
    void onlyANegativeWaitDeletesWhatStaysUnconfirmed() {
        server.answer(POST, verdict(UNCONFIRMED)).answer(VERDICT, verdict(UNCONFIRMED, FULL));
        assertThat(rsub("-R 1300 -D 60 -I 3").out()).isEqualTo("R3.pbshost UNCONFIRMED\n");
        server.answer("DELETE /api/v1/reservations/R3.pbshost", "{}");
        assertThat(rsub("-R 1300 -D 60 -I -3").out()).isEqualTo("R3.pbshost delete, wait period expired\n");
        assertThat(server.lastRequest().method()).isEqualTo("DELETE");
    }

    @Test
    void theOperandsAreTheHostsOfAMaintenanceReservation() {
        server.answer(POST, verdict(CONFIRMED));
        assertThat(rsub("--hosts n1 n2 -R 1300 -D 60").out()).isEqualTo("R3.pbshost CONFIRMED\n");
        assertThat(sent().hosts()).containsExactly("n1", "n2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        -R noon -D 60                 | 2   | pbs_rsub: illegal -R time value
        -R 1300 -D 1h                 | 2   | pbs_rsub: illegal -D time value
        -R 1300 -D 60 -I soon         | 2   | pbs_rsub: illegal -I value
        -R 1300 -D 60 -q q1           | 2   | pbs_rsub: illegal -q value: format "@server"
        -R 1300 -D 60 -r FREQ=DAILY   | 2   | pbs_rsub error: a valid PBS_TZID
        -R 1300 -D 60 -W partition=p1 | 154 | pbs_rsub: Undefined attribute
        -R 1300 -D 60 n1              | 2   | pbs_rsub: unexpected operand n1
        -W qmove=3 -I 5               | 2   | pbs_rsub: -I <timeout> value must be negative
        --job 3.elsewhere             | 153 | pbs_rsub: Unknown Job Id 3.elsewhere
        """)
    void aBadCommandLineNeverReachesTheServer(String words, int status, String line) {
        CommandResult result = rsub(words);
        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).startsWith(line);
    }

    @Test
    void anAlterationSaysWhenItIsDeniedWhetherOrNotItWasAskedToWait() {
        server.answer("PATCH /api/v1/reservations/R3", verdict(CONFIRMED))
                .answer("PATCH /api/v1/reservations/R3", verdict(CONFIRMED))
                .answer("PATCH /api/v1/reservations/R3", verdict(DENIED, FULL));
        assertThat(alice.run(new PbsRalter(), server, "-E", "1400", "R3").out())
                .isEqualTo("pbs_ralter: R3.pbshost ALTER REQUESTED\n");
        assertThat(alice.run(new PbsRalter(), server, "-I", "5", "-E", "1400", "R3")
                        .out())
                .isEqualTo("pbs_ralter: R3.pbshost CONFIRMED\n");
        assertThat(alice.run(new PbsRalter(), server, "-E", "1400", "R3").out())
                .isEqualTo("pbs_ralter: R3.pbshost DENIED\n");
    }

    @Test
    void anUnknownIdDoesNotStopTheDeletionOfOthers() {
        server.refuse("DELETE /api/v1/reservations/R9", ErrorCode.UNKNOWN_RESERVATION.refusal())
                .answer("DELETE /api/v1/reservations/3", "{}");
        assertThat(alice.run(new PbsRdel(), server, "R9", "3"))
                .isEqualTo(new CommandResult(236, "", "pbs_rdel: Unknown Reservation Id R9.pbshost\n"));
        assertThat(alice.run(new PbsRdel(), server, "R3.elsewhere").err()).contains("this cluster's server is pbshost");
        assertThat(server.requests).hasSize(2);
    }

    @Test
    void theTableIsLaidOutAsInPbs() {
        server.answer("GET /api/v1/reservations", "{\"reservations\": [" + status("2030-03-15T23:30") + "]}");
        assertThat(alice.run(new PbsRstat(), server).out()).isEqualTo("""
        Resv ID    Queue    User     State             Start / Duration / End             \s
        ---------------------------------------------------------------------
        R3.pbshost R3       alice@lo CO          Today 23:30 / 3600 / Sat Mar 16 00:30\s
        """);
        assertThat(alice.run(new PbsRstat(), server, "-B").out()).isEqualTo("Resv ID: R3.pbshost\n");
    }

    @Test
    void theFullFormHasEveryAttribute() {
        server.answer("GET /api/v1/reservations/R3", status("2031-01-01T10:00"));
        assertThat(alice.run(new PbsRstat(), server, "-f", "R3").out()).isEqualTo("""
        Resv ID: R3.pbshost
        Reserve_Name = NULL
        Reserve_Owner = alice@login
        reserve_state = RESV_CONFIRMED
        reserve_start = Wed Jan 01 10:00:00 2031
        reserve_end = Wed Jan 01 11:00:00 2031
        reserve_duration = 3600
        queue = R3
        Resource_List.ncpus = 6
        Authorized_Users = alice@login,bob

        """);
        assertThat(alice.run(new PbsRstat(), server, "R3").out()).contains("CO    Wed Jan 01 2031 10:00 / 3600");
        assertThat(Json.read(
                                alice.run(new PbsRstat(), server, "-F", "json", "R3")
                                        .out(),
                                JsonNode.class)
                        .at("/Reservations/R3.pbshost/Resource_List/ncpus")
                        .asInt())
                .isEqualTo(6);
    }

    private CommandResult rsub(String words) {
        return alice.run(new PbsRsub(), server, words.split(" "));
    }

    private ReservationRequest sent() {
        return (ReservationRequest) server.requests.get(0).body();
    }

    private static String status(String start) {
        return STATUS.formatted(at(start), at(start) + 3600);
    }

    private static long at(String time) {
        return LocalDateTime.parse(time).toEpochSecond(ZoneOffset.UTC);
    }

    private static String verdict(ReservationResponse.State state, ReservationResponse.Objection... reasons) {
        return Json.text(new ReservationResponse("R3.pbshost", state, List.of(reasons)));
    }
}
