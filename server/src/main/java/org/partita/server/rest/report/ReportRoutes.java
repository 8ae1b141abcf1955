package org.partita.server.rest.report;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.attribute.AttributeType;
import org.partita.core.json.Json;
import org.partita.core.report.Csv;
import org.partita.core.report.Report;
import org.partita.server.report.Inquiry;
import org.partita.server.report.Reporter;
import org.partita.server.report.Reports;
import org.partita.server.report.SwfTrace;
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.store.Queries;
import org.partita.server.writer.Writer;

/** A route for each kind of report, and one that lists them. */
public record ReportRoutes(Vertx vertx, Writer writer, Queries queries, ZoneId zone) {
    private static final Parameter<Format> FORMAT = Parameter.of(
            "format",
            AttributeType.choice(Format.class, format -> format.name().toLowerCase(Locale.ROOT)),
            "By default, json");

    private enum Format {
        JSON,
        CSV
    }

    public void addTo(Routes routes) {
        List<Reporter> reporters = Reports.all(queries);
        Report.Catalog catalog =
                new Report.Catalog(reporters.stream().map(ReportRoutes::offer).toList());
        routes.add(
                Route.get("listReports", Api.REPORTS, "List the kinds of report")
                        .answers(Report.Catalog.class),
                exchange -> exchange.answer(catalog));
        routes.add(
                Route.get("exportTrace", Api.TRACE, "Export finished jobs in the Standard Workload Format")
                        .with(Inquiry.FROM, Inquiry.TO)
                        .answers(new Content.PlainText()),
                this::trace);
        for (Reporter reporter : reporters) {
            String kind = reporter.kind();
            routes.add(
                    Route.get(
                                    "report" + kind.substring(0, 1).toUpperCase(Locale.ROOT) + kind.substring(1),
                                    Api.REPORTS + "/" + kind,
                                    reporter.summary())
                            .with(parameters(reporter))
                            .with(FORMAT)
                            .answers(Report.class),
                    exchange -> reporter.make(inquiry(exchange)).compose(report -> answer(exchange, report)));
        }
    }

    private static List<Parameter<?>> parameters(Reporter reporter) {
        return Stream.concat(reporter.parameters().stream(), Stream.of(Inquiry.FROM, Inquiry.TO))
                .toList();
    }

    private static Report.Offer offer(Reporter reporter) {
        Map<String, String> expected = new LinkedHashMap<>();
        parameters(reporter)
                .forEach(parameter ->
                        expected.put(parameter.name(), parameter.type().expects()));
        return new Report.Offer(reporter.kind(), reporter.summary(), expected);
    }

    private Future<Void> trace(Exchange exchange) {
        HttpServerResponse response = exchange.context().response();
        return new SwfTrace(
                        queries,
                        inquiry(exchange),
                        text -> (response.headWritten()
                                        ? response
                                        : response.setChunked(true)
                                                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=utf-8"))
                                .write(text))
                .write()
                .compose(written -> response.end());
    }

    private Inquiry inquiry(Exchange exchange) {
        return new Inquiry(
                exchange::find, exchange.caller(), writer.role(exchange.caller()), writer.view(), zone, writer.now());
    }

    /** A large table is written off the writer's thread. */
    private Future<Void> answer(Exchange exchange, Report report) {
        boolean csv = exchange.find(FORMAT).equals(Optional.of(Format.CSV));
        return vertx.executeBlocking(
                        () -> csv ? Buffer.buffer(Csv.of(report)) : Buffer.buffer(Json.bytes(report)), false)
                .compose(bytes -> exchange.context()
                        .response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, csv ? "text/csv; charset=utf-8" : Exchange.JSON)
                        .putHeader("X-Content-Type-Options", "nosniff")
                        .end(bytes));
    }
}
