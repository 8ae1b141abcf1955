package org.partita.tests.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.commons.support.ReflectionSupport;
import org.partita.core.json.ApiSchema;
import org.partita.core.json.Json;
import org.partita.core.json.PinnedFormat;
import org.partita.tests.fixture.CheckoutPaths;

/** Compares all that is stored or sent with golden files. After adding to a format, run it with -Dreference=update. */
class PinnedFormatsTest {
    private static final Path GOLDEN = CheckoutPaths.ROOT.resolve("tests/src/test/resources/formats");
    private static final List<Class<?>> TYPES = ReflectionSupport.findAllClassesInPackage(
            "org.partita", type -> true, name -> !name.matches(".*(Test|Properties|Benchmark)\\b.*|.*\\.tests\\..*"));
    private static final Map<String, Class<?>> ROOTS = TYPES.stream()
            .filter(type -> type.isAnnotationPresent(PinnedFormat.class) || type.isAnnotationPresent(ApiSchema.class))
            .collect(Collectors.toMap(PinnedFormatsTest::formatName, type -> type));

    @Test
    void everyTagPropertyAndConstantKeepsItsName() throws IOException {
        Path file = GOLDEN.resolve("names.txt");
        String outline = new FormatOutline(ROOTS).text();
        if ("update".equals(System.getProperty("reference"))) {
            Files.writeString(file, outline);
        }
        assertThat(file)
                .as("A line that is missing breaks what is stored or sent; see docs/architecture.md")
                .hasContent(outline);
    }

    @Test
    void everyTaggedTypeBelongsToAPinnedFormat() throws IOException {
        assertThat(TYPES)
                .filteredOn(type -> type.isAnnotationPresent(JsonTypeName.class))
                .isNotEmpty()
                .isSubsetOf(new FormatOutline(ROOTS).reachedTypes());
    }

    /** The samples hold what names do not: the encodings of values, and which fields are left out. */
    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("samples")
    void aSampleIsWrittenAsItWasRead(String format, JsonNode sample) {
        Object read = Json.read(sample.toString(), ROOTS.get(format));

        assertThat(Json.read(Json.text(read), JsonNode.class)).isEqualTo(sample);
    }

    static Stream<Arguments> samples() throws IOException {
        return Json.read(Files.readAllBytes(GOLDEN.resolve("samples.json")), JsonNode.class)
                .propertyStream()
                .flatMap(format -> format.getValue().valueStream().map(each -> Arguments.of(format.getKey(), each)));
    }

    private static String formatName(Class<?> type) {
        PinnedFormat format = type.getAnnotation(PinnedFormat.class);
        return format != null
                ? format.value()
                : "rest/" + type.getAnnotation(ApiSchema.class).name();
    }
}
