package org.partita.core.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.json.Json;

class CsvFormatterTest {
    private static final List<ReportColumn> COLUMNS = List.of(
            new ReportColumn("name", ReportColumn.Unit.TEXT), new ReportColumn("status", ReportColumn.Unit.COUNT));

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
        ReportTable reportTable =
                report(Map.of("name", new ReportCell.Label(name), "status", ReportColumn.Unit.COUNT.numericCell(-30)));

        assertThat(CsvFormatter.format(reportTable)).isEqualTo("name,status\r\n" + field + ",-30\r\n");
    }

    @Test
    void cellsKeepTheirTypesThroughJson() {
        ReportTable reportTable =
                report(Map.of("name", new ReportCell.Label("007"), "status", ReportColumn.Unit.COUNT.numericCell(100)));

        assertThat(CsvFormatter.format(Json.read(Json.bytes(reportTable), ReportTable.class)))
                .isEqualTo("name,status\r\n007,100\r\n");
        assertThat(Json.text(Json.MAPPER.convertValue(
                        Json.read(Json.bytes(reportTable), JsonNode.class), ReportTable.class)))
                .contains("\"name\":\"007\"", "\"status\":100");
        assertThat(CsvFormatter.format(report(Map.of()))).isEqualTo("name,status\r\n,\r\n");
    }

    private static ReportTable report(Map<String, ReportCell> row) {
        return new ReportTable("jobs", 0, 1, "UTC", COLUMNS, List.of(row));
    }
}
