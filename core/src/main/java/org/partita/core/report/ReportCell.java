package org.partita.core.report;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import org.partita.core.json.ApiSchema;

@ApiSchema(name = "ReportCell", description = "One value of a report.")
public sealed interface ReportCell {
    String text();

    /** A name or a date. */
    record Label(@JsonValue String text) implements ReportCell {}

    /** A number, in the unit of its column. */
    record Numeric(@JsonValue BigDecimal number) implements ReportCell {
        @Override
        public String text() {
            return number.toPlainString();
        }
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static ReportCell of(JsonNode json) {
        return json.isNumber() ? new Numeric(json.decimalValue()) : new Label(json.asText());
    }
}
