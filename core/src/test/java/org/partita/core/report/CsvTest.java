package org.partita.core.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.json.Json;

class CsvTest {
    private static final List<Heading> COLUMNS =
            List.of(new Heading("name", Heading.Unit.TEXT), new Heading("status", Heading.Unit.COUNT));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            plain         | plain
            =1+1          | '=1+1
            ` @SUM(A1)`   | ' @SUM(A1)
            -2            | '-2
            +cmd          | '+cmd
            a;=1          | "a;=1"
            a,"b"         | "a,""b""\"
            `\t=1`        | "'\t=1"
            """)
    void aNameStaysTextAndANumberStaysANumber(String name, String field) {
        Report report = report(Map.of("name", new Cell.Words(name), "status", Heading.Unit.COUNT.figure(-30)));

        assertThat(Csv.of(report)).isEqualTo("name,status\r\n" + field + ",-30\r\n");
    }

    @Test
    void cellsKeepTheirTypesThroughJson() {
        Report report = report(Map.of("name", new Cell.Words("007"), "status", Heading.Unit.COUNT.figure(100)));

        assertThat(Csv.of(Json.read(Json.bytes(report), Report.class))).isEqualTo("name,status\r\n007,100\r\n");
        assertThat(Json.text(Json.MAPPER.convertValue(Json.read(Json.bytes(report), JsonNode.class), Report.class)))
                .contains("\"name\":\"007\"", "\"status\":100");
        assertThat(Csv.of(report(Map.of()))).isEqualTo("name,status\r\n,\r\n");
    }

    private static Report report(Map<String, Cell> row) {
        return new Report("jobs", 0, 1, "UTC", COLUMNS, List.of(row));
    }
}
