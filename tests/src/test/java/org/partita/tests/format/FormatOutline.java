package org.partita.tests.format;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.json.Json;
import org.partita.core.json.TypeTags;

/**
 * Lists the tags, properties and constants of formats as Jackson writes them, one path on each line. No line depends on the
 * name of one of Partita's classes.
 */
final class FormatOutline {
    private final SerializerProvider serializers = Json.MAPPER.getSerializerProviderInstance();
    private final Map<Class<?>, String> rootNames;
    private final SortedSet<String> lines = new TreeSet<>();
    private final Set<Class<?>> reached = new HashSet<>();
    private final Deque<Class<?>> enclosing = new ArrayDeque<>();

    FormatOutline(Map<String, Class<?>> roots) throws JsonMappingException {
        rootNames = roots.keySet().stream().collect(Collectors.toMap(roots::get, name -> name));
        for (Map.Entry<String, Class<?>> root : roots.entrySet()) {
            expand(root.getKey(), Json.MAPPER.constructType(root.getValue()));
        }
    }

    String text() {
        return String.join("\n", lines) + "\n";
    }

    Set<Class<?>> reachedTypes() {
        return reached;
    }

    /** A root is listed once under its own name, and only referred to elsewhere. */
    private void visit(String path, JavaType type) throws JsonMappingException {
        String root = rootNames.get(type.getRawClass());
        if (root != null) {
            add(path, root);
        } else if (type.hasRawClass(byte[].class)) {
            add(path, "base64");
        } else if (type.isMapLikeType()) {
            visit(path + "{key}", type.getKeyType());
            visit(path + "{}", type.getContentType());
        } else if (type.isContainerType()) {
            visit(path + "[]", type.getContentType());
        } else if (type.getRawClass().getName().startsWith("org.partita.") || type.isEnumType()) {
            expand(path, type);
        } else {
            add(path, scalar(type));
        }
    }

    private void expand(String path, JavaType type) throws JsonMappingException {
        Class<?> raw = type.getRawClass();
        if (enclosing.contains(raw)) {
            throw new IllegalStateException(raw.getName() + " contains itself, and so needs a @PinnedFormat");
        }
        enclosing.push(raw);
        reached.add(raw);
        BeanDescription bean = Json.MAPPER.getSerializationConfig().introspect(type);
        JsonTypeInfo tagging = bean.getClassAnnotations().get(JsonTypeInfo.class);
        AnnotatedMember value = bean.findJsonValueAccessor();
        if (raw.isEnum()) {
            add(path, Stream.of(raw.getEnumConstants()).map(Json::text).sorted().collect(Collectors.joining(" | ")));
        } else if (raw.isSealed() && tagging != null) {
            for (Class<?> each : cases(raw).toList()) {
                visit(path + "(" + tagging.property() + "=" + TypeTags.of(each) + ")", Json.MAPPER.constructType(each));
            }
        } else if (value != null) {
            visit(path, value.getType());
        } else if (!raw.isInterface() && serializers.findValueSerializer(type) instanceof BeanSerializerBase object) {
            add(path, "object");
            for (var properties = object.properties(); properties.hasNext(); ) {
                BeanPropertyWriter property = (BeanPropertyWriter) properties.next();
                visit(property.isUnwrapping() ? path : path + "." + property.getName(), property.getType());
            }
        } else {
            add(path, "see the samples");
        }
        enclosing.pop();
    }

    private static Stream<Class<?>> cases(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(FormatOutline::cases)
                : Stream.of(type);
    }

    /** A box and its primitive look alike in JSON, as do integers of different widths. */
    private static String scalar(JavaType type) {
        return switch (type.getRawClass().getSimpleName()) {
            case "boolean", "Boolean" -> "boolean";
            case "int", "Integer", "long", "Long" -> "integer";
            case "double", "Double", "BigDecimal" -> "number";
            case "char", "String", "URI" -> "string";
            case "Object" -> "any";
            default -> throw new IllegalStateException("the JSON form of " + type + " is not known");
        };
    }

    private void add(String path, String form) {
        lines.add(path + ": " + form);
    }
}
