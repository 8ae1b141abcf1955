package org.partita.server.report;

import io.vertx.core.Future;
import java.util.List;
import org.partita.core.report.Report;
import org.partita.server.rest.http.Parameter;

/** One kind of report. It is served once it is in the list of {@link Reports}. */
public interface Reporter {
    /** As in "partita report KIND". */
    String kind();

    String summary();

    /** Those that it takes beside from and to. The command's option --NAME sets the parameter NAME. */
    List<Parameter<?>> parameters();

    /** May throw a refusal. */
    Future<Report> make(Inquiry inquiry);
}
