package org.partita.tests.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows that each of the auditor's checks can fail, by making one change to a consistent run. */
class ChaosAuditorTest {
    /** Job 1 is requeued once. Job 2 depends on it. Job 3 is not rerunnable and fails with its node. */
    private static final String CONSISTENT_RUN = """
            mark begin 1 10 a
            mark take 1 10 n1 2
            mark begin 4[1] 40 d
            mark take 4[1] 40 n1 1
            mark give 4[1] 40
            mark end 4[1] 40 0
            mark begin 1 11 a
            mark take 1 11 n1 2
            mark begin 3 30 c
            mark take 3 30 n2 1
            mark give 1 11
            mark end 1 11 0
            mark begin 2 20 b
            mark take 2 20 n1 1
            mark give 2 20
            mark end 2 20 7
            run 1|1|requeued|null|2|5
            run 1|2|finished|0|2|3
            run 2|1|finished|7|1|1
            run 3|1|finished|-4|1|9
            run 4[1]|1|finished|0|1|0
            use 1|1|n1|2|5
            use 1|2|n1|2|3
            use 2|1|n1|1|1
            use 3|1|n2|1|9
            use 4[1]|1|n1|1|0
            log 1 QSRSE
            log 2 QSE
            log 3 QSE
            log 4[] QSE
            log 4[1] SE
            """;

    private static final List<AcknowledgedJob> JOBS = List.of(
            job(1, "a", 0, true, RandomJobSpec.NO_JOB),
            job(2, "b", 0, true, 1),
            job(3, "c", 0, false, RandomJobSpec.NO_JOB),
            job(4, "d", 1, true, RandomJobSpec.NO_JOB));

    @Test
    void findsNothingInARunThatIsInOrder() {
        assertThat(findings(JOBS, CONSISTENT_RUN)).isEmpty();
    }

    /** In the table, a slash stands for a newline. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            mark end 2 20 7/           ; ''                                   ; 2 is lost
            run 2|1|finished|7|1|1/    ; ''                                   ; 2 is lost
            2|1|finished|7             ; 2|1|finished|0                       ; 2 is lost
            2|1|finished|7             ; 2|1|finished|-4                      ; 2 is lost
            begin 2 20 b               ; begin 2 20 z                         ; 2 is lost
            mark end 4[1] 40 0/        ; ''                                   ; 4[1] is lost
            end 2 20 7                 ; end 2 20 7/mark begin 2 21 b         ; 2 ran 2 times with 0 recorded requeues
            end 2 20 7                 ; end 2 20 7/mark begin 1 12 a         ; 1 ran 3 times with 1 recorded requeues
            end 2 20 7                 ; end 2 20 7/mark begin 3 31 c         ; 3 is not rerunnable and ran again
            end 2 20 7                 ; end 2 20 7/mark begin 5 50 b         ; one qsub made the jobs [2, 5]
            end 1 11 0/mark begin 2 20 b ; begin 2 20 b/mark end 1 11 0       ; 2 began before 1 had ended
            take 3 30 n2               ; take 3 30 n1                         ; n1 had 3 of 2 CPUs in use
            take 2 20 n1               ; take 2 20 n2                         ; 2 used 1 CPUs of n2 without a record
            log 1 QSRSE                ; log 1 QSSE                           ; the lines QSSE, not QSRSE
            log 2 QSE                  ; log 2 QSEE                           ; the lines QSEE, not QSE
            log 4[] QSE                ; log 4[] QS                           ; the lines QS, not QSE
            run 1|2                    ; run 1|3                              ; 1 has the runs [1, 3]
            use 2|1|n1|1|1             ; use 2|1|n1|1|null                    ; 2 is still charged for n1
            use 1|1|n1|2|5             ; use 1|1|n1|2|4                       ; differ by 2 CPU seconds about 1 in run 1
            """)
    void finds(String right, String wrong, String finding) {
        String run = CONSISTENT_RUN.replace(right.replace('/', '\n'), wrong.replace('/', '\n'));

        assertThat(findings(JOBS, run)).anySatisfy(found -> assertThat(found).contains(finding));
    }

    @Test
    void findsAJobThatLeftNoTraceAndAnIdThatWasGivenTwice() {
        List<AcknowledgedJob> more = Stream.concat(
                        JOBS.stream(), Stream.of(job(9, "z", 0, false, RandomJobSpec.NO_JOB), JOBS.get(0)))
                .toList();

        assertThat(findings(more, CONSISTENT_RUN))
                .containsExactly("9 is lost: it marked [] and has the statuses []", "1 was given to two submissions");
    }

    private static AcknowledgedJob job(long number, String name, int subjobs, boolean rerunnable, long after) {
        return new AcknowledgedJob(
                number, name, new RandomJobSpec("workq", 1, 1, subjobs, 0, 0, rerunnable, false, after));
    }

    private static List<String> findings(List<AcknowledgedJob> jobs, String run) {
        Function<String, List<String>> part = kind -> run.lines()
                .filter(line -> line.startsWith(kind))
                .map(line -> line.substring(kind.length()))
                .toList();
        List<String> log = part.apply("log ").stream()
                .map(line -> line.split(" ", -1))
                .flatMap(job -> job[1].chars().mapToObj(type -> "time;" + (char) type + ";" + job[0] + ".head;user=me"))
                .toList();
        return new ChaosAuditor(
                        jobs,
                        JobMarks.parse(String.join("\n", part.apply("mark "))),
                        ClusterRecords.parse(part.apply("run "), part.apply("use "), log),
                        2)
                .findings();
    }
}
