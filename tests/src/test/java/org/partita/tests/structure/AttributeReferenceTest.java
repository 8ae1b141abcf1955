package org.partita.tests.structure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.job.JobAttributes;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.resource.ResourceCatalog;
import org.partita.tests.fixture.CheckoutPaths;

/**
 * Checks that the attribute reference page matches the attribute tables. Regenerate the page with -Dreference=update.
 */
class AttributeReferenceTest {
    private static final Path PAGE = CheckoutPaths.ROOT.resolve("docs/attributes.md");
    private static final String HEAD = """
            # Attributes

            `qmgr`, `qstat -f` and the [REST API](api.md) use these names, in any letter case. "Set by" is the least role that
            may set one: a job's owner, an operator or a manager. The server works out those that have none.
            This page is generated from the attribute tables in `core`: `mvn verify -Dreference=update`.
            """;

    @Test
    void isCurrent() throws IOException {
        StringBuilder page = new StringBuilder(HEAD).append(section("job", JobAttributes.TABLE));
        Stream.of(ObjectKind.values()).forEach(kind -> page.append(section(kind.keyword(), kind.table())));
        page.append(section("reservation", ReservationAttributes.TABLE));
        page.append("\n## Built-in resources\n\n| Resource | Type | Flags |\n|---|---|---|\n");
        new ResourceCatalog(List.of())
                .all()
                .forEach(def ->
                        page.append(row("`" + def.name() + "`", def.type().text(), def.flags())));
        if ("update".equals(System.getProperty("reference"))) {
            Files.writeString(PAGE, page);
        }
        assertThat(PAGE).content(UTF_8).isEqualTo(page.toString());
    }

    private static String section(String kind, AttributeTable table) {
        StringBuilder text =
                new StringBuilder("\n## " + kind.substring(0, 1).toUpperCase(Locale.ROOT) + kind.substring(1));
        text.append("\n\n| Attribute | Type | Default | Set by | Meaning |\n|---|---|---|---|---|\n");
        for (Attribute<?> attribute : table.all()) {
            text.append(row(
                    "`" + attribute.name() + "`",
                    attribute.type().syntaxHelp(),
                    attribute.defaultValue() == null
                            ? ""
                            : attribute.defaultValue().text(),
                    attribute.setBy() == Role.SERVER ? "" : word(attribute.setBy()),
                    attribute.help()
                            + (attribute.readBy() == Role.USER
                                    ? ""
                                    : attribute.readBy() == Role.OWNER
                                            ? ". Only its owner and managers may read it"
                                            : ". Reading it takes the role " + word(attribute.readBy()))));
        }
        if (!table.namesWithoutEffect().isEmpty()) {
            text.append("\nAccepted with a warning, and without effect: `")
                    .append(String.join("`, `", table.namesWithoutEffect()))
                    .append("`.\n");
        }
        table.refusalReasons()
                .forEach((name, why) -> text.append("\n`" + name + "` is refused unless it is off: " + why + ".\n"));
        return text.toString();
    }

    private static String word(Role role) {
        return role.name().toLowerCase(Locale.ROOT);
    }

    private static String row(String... cells) {
        return Stream.of(cells)
                .map(cell -> cell.replace("|", "\\|").replace("*", "\\*"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
