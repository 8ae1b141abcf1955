package org.partita.server.rest.openapi;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.CustomPropertyDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.generator.impl.PropertySortUtils;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;
import org.partita.core.json.AsText;
import org.partita.core.json.Json;
import org.partita.core.json.TypeTags;
import org.partita.core.state.Change;
import org.partita.core.value.Value;
import org.partita.server.rest.http.Bodies;

/** Describes records as {@link Json} reads and writes them. */
final class RecordSchemas {
    private final Map<String, String> descriptions = new HashMap<>();
    private final SchemaBuilder builder;

    RecordSchemas() {
        SchemaGeneratorConfigBuilder config = new SchemaGeneratorConfigBuilder(
                        Json.MAPPER, SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(
                        Option.DEFINITIONS_FOR_ALL_OBJECTS,
                        Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES,
                        Option.EXTRA_OPEN_API_FORMAT_VALUES)
                .without(Option.SCHEMA_VERSION_INDICATOR);
        config.forFields()
                .withPropertyNameOverrideResolver(RecordSchemas::jsonName)
                .withRequiredCheck(
                        field -> Bodies.isRequired(field.getRawMember().getAnnotatedType()))
                .withCustomDefinitionProvider((field, context) -> settings(field));
        config.forTypesInGeneral()
                .withPropertySorter(PropertySortUtils.SORT_PROPERTIES_FIELDS_BEFORE_METHODS)
                .withDefinitionNamingStrategy(
                        (key, context) -> name(key.getType().getErasedType()))
                .withCustomDefinitionProvider(RecordSchemas::special)
                .withTypeAttributeOverride(
                        (schema, scope, context) -> tag(schema, scope.getType().getErasedType()));
        builder = new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
    }

    /** It is empty until {@link #definitions} fills it in. */
    ObjectNode reference(Class<?> type) {
        return builder.createSchemaReference(type);
    }

    ObjectNode definitions() {
        ObjectNode schemas = builder.collectDefinitions("components/schemas");
        schemas.forEachEntry((name, schema) -> ((ObjectNode) schema).put("description", descriptions.get(name)));
        return schemas;
    }

    private String name(Class<?> type) {
        ApiSchema schema = type.getAnnotation(ApiSchema.class);
        if (schema == null) {
            throw new IllegalStateException(type.getName() + " needs an @ApiSchema");
        }
        descriptions.put(schema.name(), schema.description());
        return schema.name();
    }

    private static BeanDescription describe(Class<?> type) {
        return Json.MAPPER.getSerializationConfig().introspect(Json.MAPPER.constructType(type));
    }

    private static String jsonName(FieldScope field) {
        return describe(field.getDeclaringType().getErasedType()).findProperties().stream()
                .filter(property -> property.getInternalName().equals(field.getDeclaredName()))
                .findFirst()
                .orElseThrow()
                .getName();
    }

    private static @Nullable CustomPropertyDefinition settings(FieldScope field) {
        JsonDeserialize reading = field.getAnnotation(JsonDeserialize.class);
        if (reading == null || (reading.using() != AsText.class && reading.contentUsing() != AsText.class)) {
            return null;
        }
        ObjectNode value = Json.MAPPER.createObjectNode();
        value.putArray("anyOf").add(Shapes.scalar()).add(Shapes.arrayOf(Shapes.scalar()));
        return new CustomPropertyDefinition(reading.using() == AsText.class ? value : Shapes.mapOf(value));
    }

    private static @Nullable CustomDefinition special(ResolvedType resolved, SchemaGenerationContext context) {
        Class<?> type = resolved.getErasedType();
        if (type == byte[].class) {
            return inline(Shapes.of("string").put("contentEncoding", "base64"));
        }
        if (type == Value.class) {
            return inline(Json.MAPPER.createObjectNode().put("description", "A resource's value"));
        }
        if (type == Change.class) {
            return inline(
                    Shapes.of("object").put("description", "The server's own form, which may change with any version"));
        }
        if (Map.class.isAssignableFrom(type)) {
            return inline(Shapes.mapOf(context.createDefinitionReference(
                    resolved.typeParametersFor(Map.class).get(1))));
        }
        if (type.isInterface() && type.isSealed()) {
            ObjectNode schema = Json.MAPPER.createObjectNode();
            ArrayNode cases = schema.putArray("oneOf");
            Stream.of(type.getPermittedSubclasses())
                    .forEach(each -> cases.add(context.createDefinitionReference(
                            context.getTypeContext().resolve(each))));
            return new CustomDefinition(schema);
        }
        AnnotatedMember value =
                type.getPackageName().startsWith("org.partita") ? describe(type).findJsonValueAccessor() : null;
        return value == null
                ? null
                : inline(context.createDefinition(context.getTypeContext()
                        .resolve(value.getRawType() == Map.class ? Object.class : value.getRawType())));
    }

    private static CustomDefinition inline(ObjectNode schema) {
        return new CustomDefinition(
                schema, CustomDefinition.DefinitionType.INLINE, CustomDefinition.AttributeInclusion.NO);
    }

    /** A case of a sealed type says which it is. */
    private static void tag(ObjectNode schema, Class<?> type) {
        JsonTypeInfo info =
                type.isRecord() ? describe(type).getClassAnnotations().get(JsonTypeInfo.class) : null;
        if (info != null && schema.has("type")) {
            schema.withObjectProperty("properties")
                    .set(info.property(), Shapes.of("string").put("const", TypeTags.of(type)));
            schema.withArrayProperty("required").add(info.property());
        }
    }
}
