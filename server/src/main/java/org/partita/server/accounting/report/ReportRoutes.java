package org.partita.server.accounting.report;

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
import org.partita.core.report.CsvFormatter;
import org.partita.core.report.ReportTable;
import org.partita.server.http.ResponseContent;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.state.writer.ReadView;
import org.partita.server.store.QueryPool;

/** A route for each kind of report, and one that lists them. */
public record ReportRoutes(Vertx vertx, ReadView readView, QueryPool queryPool, ZoneId zone) {
    private static final RestParameter<Format> FORMAT = RestParameter.of(
            "format",
            AttributeType.choice(Format.class, format -> format.name().toLowerCase(Locale.ROOT)),
            "By default, json");

    private enum Format {
        JSON,
        CSV
    }

    public void addTo(RestRouteRegistry routes) {
        List<ReportGenerator> reporters = ReportGenerators.all(queryPool);
        ReportTable.Catalog catalog = new ReportTable.Catalog(
                reporters.stream().map(ReportRoutes::describe).toList());
        routes.add(
                RestRoute.get("listReports", Api.REPORTS, "List the kinds of report")
                        .returns(ReportTable.Catalog.class),
                exchange -> exchange.respond(catalog));
        routes.add(
                RestRoute.get("exportTrace", Api.SWF_TRACE, "Export finished jobs in the Standard Workload Format")
                        .with(ReportRequest.FROM, ReportRequest.TO)
                        .returns(new ResponseContent.PlainText()),
                this::exportSwf);
        for (ReportGenerator reportGenerator : reporters) {
            String kind = reportGenerator.kind();
            routes.add(
                    RestRoute.get(
                                    "report" + kind.substring(0, 1).toUpperCase(Locale.ROOT) + kind.substring(1),
                                    Api.REPORTS + "/" + kind,
                                    reportGenerator.summary())
                            .with(parameters(reportGenerator))
                            .with(FORMAT)
                            .returns(ReportTable.class),
                    exchange -> reportGenerator
                            .generate(reportRequest(exchange))
                            .compose(reportTable -> respond(exchange, reportTable)));
        }
    }

    private static List<RestParameter<?>> parameters(ReportGenerator reportGenerator) {
        return Stream.concat(reportGenerator.parameters().stream(), Stream.of(ReportRequest.FROM, ReportRequest.TO))
                .toList();
    }

    private static ReportTable.KindInfo describe(ReportGenerator reportGenerator) {
        Map<String, String> expected = new LinkedHashMap<>();
        parameters(reportGenerator)
                .forEach(parameter ->
                        expected.put(parameter.name(), parameter.type().syntaxHelp()));
        return new ReportTable.KindInfo(reportGenerator.kind(), reportGenerator.summary(), expected);
    }

    private Future<Void> exportSwf(RestExchange exchange) {
        HttpServerResponse response = exchange.context().response();
        return new SwfExporter(
                        queryPool,
                        reportRequest(exchange),
                        text -> (response.headWritten()
                                        ? response
                                        : response.setChunked(true)
                                                .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=utf-8"))
                                .write(text))
                .write()
                .compose(written -> response.end());
    }

    private ReportRequest reportRequest(RestExchange exchange) {
        return new ReportRequest(
                exchange::find,
                exchange.caller(),
                readView.roleOf(exchange.caller()),
                readView.view(),
                zone,
                readView.now());
    }

    /** The table is serialised off the writer's thread, because it may be large. */
    private Future<Void> respond(RestExchange exchange, ReportTable reportTable) {
        boolean csv = exchange.find(FORMAT).equals(Optional.of(Format.CSV));
        return vertx.executeBlocking(
                        () -> csv
                                ? Buffer.buffer(CsvFormatter.format(reportTable))
                                : Buffer.buffer(Json.bytes(reportTable)),
                        false)
                .compose(bytes -> exchange.context()
                        .response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, csv ? "text/csv; charset=utf-8" : RestExchange.JSON)
                        .putHeader("X-Content-Type-Options", "nosniff")
                        .end(bytes));
    }
}
