package org.partita.core.report;

import java.util.List;
import java.util.Map;
import org.partita.core.json.ApiSchema;

/**
 * A report, as a table with typed columns.
 *
 * @param from the start of the time covered, in seconds since 1970
 * @param to the first second that is not covered
 * @param zone the server's time zone, in which the report's periods begin
 * @param rows the cells by column name; a cell without a value is left out
 */
@ApiSchema(name = "Report", description = "A report, as a table with typed columns.")
public record ReportTable(
        String kind, long from, long to, String zone, List<ReportColumn> columns, List<Map<String, ReportCell>> rows) {
    @ApiSchema(name = "ReportCatalog", description = "The reports that a server makes.")
    public record Catalog(List<KindInfo> reports) {}

    /**
     * Describes one kind of report.
     *
     * @param parameters the expected value of each parameter, by name
     */
    @ApiSchema(name = "ReportOffer", description = "One kind of report, and the parameters that it takes.")
    public record KindInfo(String kind, String summary, Map<String, String> parameters) {}
}
