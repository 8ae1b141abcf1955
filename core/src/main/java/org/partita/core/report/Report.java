package org.partita.core.report;

import java.util.List;
import java.util.Map;
import org.partita.core.json.ApiSchema;

/**
 * A typed table.
 *
 * @param from seconds since 1970
 * @param to the first second that is not covered
 * @param zone the server's, in which its periods begin
 * @param rows cells by their column's name. One that has no value is left out
 */
@ApiSchema(name = "Report", description = "A report, as a table with typed columns.")
public record Report(
        String kind, long from, long to, String zone, List<Heading> columns, List<Map<String, Cell>> rows) {
    @ApiSchema(name = "ReportCatalog", description = "The reports that a server makes.")
    public record Catalog(List<Offer> reports) {}

    /**
     * One kind of report.
     *
     * @param parameters what each one that it takes expects, by name
     */
    @ApiSchema(name = "ReportOffer", description = "One kind of report, and the parameters that it takes.")
    public record Offer(String kind, String summary, Map<String, String> parameters) {}
}
