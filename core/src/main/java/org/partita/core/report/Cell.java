package org.partita.core.report;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import org.partita.core.json.ApiSchema;

@ApiSchema(name = "ReportCell", description = "One value of a report.")
public sealed interface Cell {
    String text();

    /** A name or a date. */
    record Words(@JsonValue String text) implements Cell {}

    /** A number, in the unit of its column. */
    record Figure(@JsonValue BigDecimal number) implements Cell {
        @Override
        public String text() {
            return number.toPlainString();
        }
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Cell of(JsonNode json) {
        return json.isNumber() ? new Figure(json.decimalValue()) : new Words(json.asText());
    }
}
