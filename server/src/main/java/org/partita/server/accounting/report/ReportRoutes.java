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
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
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
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.ReadView;
import org.partita.server.store.QueryPool;

/** A route for each kind of report, and one that lists them. */
public record ReportRoutes(Vertx vertx, ReadView readView, QueryPool pool, ZoneId zone) {
    private static final RestParameter<Format> FORMAT = RestParameter.of(
            "format",
            AttributeType.choice(Format.class, format -> format.name().toLowerCase(Locale.ROOT)),
            "By default, json");

    private enum Format {
        JSON,
        CSV
    }

    public void addTo(RestRouteRegistry routes) {
        List<ReportGenerator> generators = ReportGenerator.all(pool);
        ReportTable.Catalog catalog = new ReportTable.Catalog(
                generators.stream().map(ReportRoutes::describe).toList());
        routes.add(
                RestRoute.get("listReports", Api.REPORTS, "List the kinds of report")
                        .returns(ReportTable.Catalog.class),
                exchange -> exchange.respond(catalog));
        routes.add(
                RestRoute.get("exportTrace", Api.SWF_TRACE, "Export finished jobs in the Standard Workload Format")
                        .with(ReportRequest.FROM, ReportRequest.TO)
                        .returns(new ResponseContent.PlainText()),
                this::exportSwf);
        for (ReportGenerator generator : generators) {
            String kind = generator.kind();
            String name = "report" + StringUtils.capitalize(kind);
            routes.add(
                    RestRoute.get(name, Api.REPORTS + "/" + kind, generator.summary())
                            .with(parameters(generator))
                            .with(FORMAT)
                            .returns(ReportTable.class),
                    exchange -> generator.table().apply(request(exchange)).compose(table -> respond(exchange, table)));
        }
    }

    private static List<RestParameter<?>> parameters(ReportGenerator generator) {
        return Stream.concat(generator.parameters().stream(), Stream.of(ReportRequest.FROM, ReportRequest.TO))
                .toList();
    }

    private static ReportTable.KindInfo describe(ReportGenerator generator) {
        Map<String, String> expected = new LinkedHashMap<>();
        parameters(generator)
                .forEach(each -> expected.put(each.name(), each.type().syntaxHelp()));
        return new ReportTable.KindInfo(generator.kind(), generator.summary(), expected);
    }

    private Future<Void> exportSwf(RestExchange exchange) {
        HttpServerResponse response = exchange.context().response();
        Function<String, Future<Void>> out = text -> {
            if (!response.headWritten()) {
                response.setChunked(true).putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; charset=utf-8");
            }
            return response.write(text);
        };
        return new SwfExporter(pool, request(exchange), out).write().compose(written -> response.end());
    }

    private ReportRequest request(RestExchange exchange) {
        AuthenticatedCaller caller = exchange.caller();
        return new ReportRequest(
                exchange::find, caller, readView.roleOf(caller), readView.view(), zone, readView.now());
    }

    /** The table is serialised off the writer's thread, because it may be large. */
    private Future<Void> respond(RestExchange exchange, ReportTable table) {
        boolean csv = exchange.find(FORMAT).equals(Optional.of(Format.CSV));
        return vertx.executeBlocking(
                        () -> csv ? Buffer.buffer(CsvFormatter.format(table)) : Buffer.buffer(Json.bytes(table)), false)
                .compose(bytes -> exchange.context()
                        .response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, csv ? "text/csv; charset=utf-8" : RestExchange.JSON)
                        .putHeader("X-Content-Type-Options", "nosniff")
                        .end(bytes));
    }
}
