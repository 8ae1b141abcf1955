package org.partita.core.report;

import java.util.List;
import java.util.Map;

/**
 * A typed table.
 *
 * @param from seconds since 1970
 * @param to the first second that is not covered
 * @param zone the server's, in which its periods begin
 * @param rows cells by their column's name. One that has no value is left out
 */
public record Report(
        String kind, long from, long to, String zone, List<Heading> columns, List<Map<String, Cell>> rows) {
    /** The reports that a server makes. */
    public record Catalog(List<Offer> reports) {}

    /**
     * One kind of report.
     *
     * @param parameters what each one that it takes expects, by name
     */
    public record Offer(String kind, String summary, Map<String, String> parameters) {}
}
