package org.partita.tests.structure;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.partita.core.link.VertxInternals;

class LibraryInternalsTest {
    @Test
    void onlyOneAdapterUsesTheInternalsOfVertx() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(VertxInternals.class)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.vertx..internal..", "io.vertx..impl..", "io.vertx..spi..")
                .check(new ClassFileImporter()
                        .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                        .withImportOption(location -> !location.contains("-tests.jar"))
                        .importPackages("org.partita"));
    }
}
