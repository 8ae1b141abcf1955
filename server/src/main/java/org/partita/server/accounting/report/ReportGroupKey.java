package org.partita.server.accounting.report;

import java.util.Locale;
import org.partita.core.attribute.AttributeType;
import org.partita.server.http.RestParameter;

/** What a report can group runs by. */
public enum ReportGroupKey {
    USER("username"),
    GROUP("groupname"),
    PROJECT("project"),
    ACCOUNT("account"),
    QUEUE("queue"),
    PARTITION("partition");

    public static final RestParameter<ReportGroupKey> BY = RestParameter.of(
            "by", AttributeType.choice(ReportGroupKey.class, ReportGroupKey::text), "What to add up by");

    private final String column;

    ReportGroupKey(String column) {
        this.column = column;
    }

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the column's name in the tables {@code runs} and {@code stretches}. */
    public String column() {
        return column;
    }
}
