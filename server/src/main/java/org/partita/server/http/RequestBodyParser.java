package org.partita.server.http;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.KeyDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.std.StringDeserializer;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.json.Json;
import org.partita.core.value.ByteText;
import org.partita.core.value.Text;

/** Parses a request's JSON body into a record, or refuses it with a message that says what is wrong. */
public final class RequestBodyParser {
    private static final ObjectMapper MAPPER = Json.MAPPER.copy().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

    static {
        // The number of JSON tokens is limited, because a tiny value takes twenty times its size once it is parsed.
        MAPPER.getFactory()
                .setStreamReadConstraints(MAPPER.getFactory()
                        .streamReadConstraints()
                        .rebuild()
                        .maxTokenCount(InputLimit.REQUEST_JSON_TOKENS.max())
                        .build());
        MAPPER.registerModule(new SimpleModule()
                .addDeserializer(String.class, new ValidatingStringDeserializer())
                .addKeyDeserializer(String.class, new ValidatingKeyDeserializer()));
        MAPPER.setConfig(MAPPER.getDeserializationConfig().withAppendedAnnotationIntrospector(new RequiredFields()));
    }

    private RequestBodyParser() {}

    /** A boolean is never required: if it is left out, it is false. */
    public static boolean isRequired(AnnotatedType field) {
        return field.getType() != boolean.class && !field.isAnnotationPresent(Nullable.class);
    }

    static <T> T read(byte[] bytes, Class<T> type) {
        try {
            return Optional.ofNullable(MAPPER.readValue(bytes, type))
                    .orElseThrow(() -> ErrorCode.INVALID_REQUEST.because("the body must be one JSON object"));
        } catch (UnrecognizedPropertyException e) {
            String hint = SpellingSuggester.didYouMean(
                    e.getPropertyName(),
                    e.getKnownPropertyIds().stream().map(String::valueOf).toList());
            throw ErrorCode.INVALID_REQUEST.because(
                    "the body has an unknown field, " + path(e) + (hint == null ? "" : ": " + hint));
        } catch (JsonMappingException e) {
            refuseIfTooManyTokens(e);
            String why = e.getCause() instanceof Refusal refusal
                    ? ": " + Objects.requireNonNullElse(refusal.hint(), refusal.line())
                    : e instanceof InvalidFormatException wrong
                                    && wrong.getTargetType().isEnum()
                            ? ": expected one of "
                                    + Arrays.toString(wrong.getTargetType().getEnumConstants())
                            : "";
            throw ErrorCode.INVALID_REQUEST.because(
                    e.getPath().isEmpty()
                            ? "the body must be one JSON object" + why
                            : "the body has a missing or wrong value at " + path(e) + why);
        } catch (IOException e) {
            refuseIfTooManyTokens(e);
            throw ErrorCode.INVALID_REQUEST.because("the body is not valid JSON"
                    + (e instanceof JsonProcessingException json && json.getLocation() != null
                            ? " at " + json.getLocation().offsetDescription()
                            : ""));
        }
    }

    private static void refuseIfTooManyTokens(Throwable failure) {
        if (String.valueOf(failure.getMessage()).startsWith("Token count")) {
            throw InputLimit.REQUEST_JSON_TOKENS.refusal();
        }
    }

    private static String path(JsonMappingException e) {
        return e.getPath().stream()
                .map(step -> step.getFieldName() == null ? Integer.toString(step.getIndex()) : step.getFieldName())
                .collect(Collectors.joining("."));
    }

    private static final class ValidatingStringDeserializer extends StringDeserializer {
        @Override
        public @Nullable String deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            String text = super.deserialize(parser, context);
            return text == null ? null : Text.requireValidUnicode(ByteText.fromPython(text));
        }
    }

    private static final class ValidatingKeyDeserializer extends KeyDeserializer {
        @Override
        public String deserializeKey(String key, DeserializationContext context) {
            return Text.requireValidUnicode(ByteText.fromPython(key));
        }
    }

    private static final class RequiredFields extends NopAnnotationIntrospector {
        @Override
        public JsonSetter.Value findSetterInfo(Annotated annotated) {
            if (annotated instanceof AnnotatedParameter parameter
                    && parameter.getDeclaringClass().isRecord()) {
                RecordComponent[] components = parameter.getDeclaringClass().getRecordComponents();
                if (components.length == parameter.getOwner().getParameterCount()
                        && isRequired(components[parameter.getIndex()].getAnnotatedType())) {
                    return JsonSetter.Value.forValueNulls(Nulls.FAIL);
                }
            }
            return JsonSetter.Value.empty();
        }
    }
}
