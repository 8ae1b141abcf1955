package org.partita.server.http;

import java.util.List;
import java.util.Optional;
import org.partita.core.api.Api;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/** A query parameter or a header. One whose type is a list may be repeated, or contain commas. */
public record RestParameter<T>(String name, AttributeType<T> type, String help, boolean isHeader, boolean isRequired) {
    public static final RestParameter<Long> WAIT =
            of("wait", AttributeType.integer(0, 300), "How many seconds to wait for the outcome");
    public static final RestParameter<String> IDEMPOTENCY_KEY = header(
            Api.IDEMPOTENCY_HEADER,
            AttributeType.matching("1 to 200 visible ASCII characters", "\\p{Graph}{1,200}"),
            "A repeat with the same key, by the same user, makes nothing new and gets the first answer");

    public static <T> RestParameter<T> of(String name, AttributeType<T> type, String help) {
        return new RestParameter<>(name, type, help, false, false);
    }

    public static <T> RestParameter<T> header(String name, AttributeType<T> type, String help) {
        return new RestParameter<>(name, type, help, true, false);
    }

    public RestParameter<T> required() {
        return new RestParameter<>(name, type, help, isHeader, true);
    }

    Optional<T> read(List<String> given) {
        if (given.isEmpty() && isRequired) {
            throw ErrorCode.INVALID_REQUEST.because("the parameter " + name + " is missing");
        }
        if (given.size() > 1 && type.shape() != AttributeShape.LIST) {
            throw ErrorCode.INVALID_REQUEST.because(name + " may be given only once");
        }
        try {
            return given.isEmpty()
                    ? Optional.empty()
                    : Optional.of(String.join(",", given)).map(type.parser().andThen(type.reader()));
        } catch (Refusal refusal) {
            throw refusal.about(name);
        }
    }
}
