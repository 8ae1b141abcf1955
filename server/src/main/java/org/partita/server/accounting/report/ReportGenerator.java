package org.partita.server.accounting.report;

import io.vertx.core.Future;
import java.util.List;
import org.partita.core.report.ReportTable;
import org.partita.server.http.RestParameter;

/** Generates one kind of report. To serve a new kind, add it to the list in {@link ReportGenerators}. */
public interface ReportGenerator {
    /** Returns the KIND in "partita report KIND". */
    String kind();

    String summary();

    /**
     * Returns the parameters that the report takes besides from and to. The command's option --NAME sets the parameter
     * NAME.
     */
    List<RestParameter<?>> parameters();

    /** May throw a {@code Refusal}. */
    Future<ReportTable> generate(ReportRequest reportRequest);
}
