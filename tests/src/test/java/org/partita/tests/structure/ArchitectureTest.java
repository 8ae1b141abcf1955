package org.partita.tests.structure;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("org.partita");

    /** The classes that hold pure logic: the model, the state machine, the planner and the mom's logic. */
    private static final DescribedPredicate<JavaClass> LOGIC = JavaClass.Predicates.resideInAnyPackage(
                    "org.partita.core..",
                    "org.partita.server.state",
                    "org.partita.server.accounting.record",
                    "org.partita.server.*.command",
                    "org.partita.sched.*..",
                    "org.partita.mom.run..")
            .and(JavaClass.Predicates.resideOutsideOfPackages(
                    "org.partita.core.link..",
                    "org.partita.core.home..",
                    "org.partita.core.process..",
                    "org.partita.sched.process.."));

    @Test
    void modulesShareOnlyCoreAndTheClient() {
        var modules = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("core")
                .definedBy("org.partita.core..");
        for (String module : List.of("server", "sched", "mom", "commands")) {
            modules = modules.layer(module)
                    .definedBy("org.partita." + module + "..")
                    .whereLayer(module)
                    .mayNotBeAccessedByAnyLayer();
        }
        modules.layer("client")
                .definedBy("org.partita.client..")
                .whereLayer("client")
                .mayOnlyBeAccessedByLayers("commands")
                .whereLayer("client")
                .mayOnlyAccessLayers("core")
                .check(CLASSES);
    }

    @Test
    void theLibraryPromisesOnlyItsOwnTypesAndTheJdks() {
        List<JavaClass> shown = CLASSES.getPackage("org.partita.client").getClasses().stream()
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();
        assertThat(shown)
                .map(JavaClass::getSimpleName)
                .containsExactlyInAnyOrder("Partita", "JobRequest", "JobStatus", "PartitaException");
        assertThat(shown.stream()
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .flatMap(member -> member.getAllInvolvedRawTypes().stream()))
                .map(JavaClass::getPackageName)
                .allMatch(name -> name.matches("java\\..*|org\\.partita\\.client"));
    }

    @Test
    void packagesFormNoCycles() {
        slices().matching("org.partita.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    /** A route that is added directly to the router would be missing from the OpenAPI document. */
    @Test
    void everyRouteIsDeclared() {
        noClasses()
                .that()
                .resideOutsideOfPackage("org.partita.server.http")
                .should()
                .callMethodWhere(DescribedPredicate.describe(
                        "it is the router's",
                        call -> call.getTargetOwner().getName().equals("io.vertx.ext.web.Router")))
                .check(CLASSES);
    }

    @Test
    void logicDoesNoInputOrOutput() {
        noClasses()
                .that(LOGIC)
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAnyPackage(
                                "io.vertx..", "java.sql..", "javax.sql..", "org.postgresql..", "java.net..")
                        .or(JavaClass.Predicates.belongToAnyOf(Files.class, ProcessBuilder.class)))
                .check(CLASSES);
    }

    @Test
    void logicIsGivenItsTime() {
        DescribedPredicate<JavaMethodCall> readsTheClock = DescribedPredicate.describe(
                "the clock is read",
                call -> call.getTarget()
                        .getFullName()
                        .matches(
                                "java\\.(time\\.\\w+\\.(now|system\\w*)|lang\\.System\\.(currentTimeMillis|nanoTime))\\(.*"));
        noClasses().that(LOGIC).should().callMethodWhere(readsTheClock).check(CLASSES);
    }

    /** Name lookups are unreliable, because many systems map the host's name to 127.0.1.1 or to nothing. */
    @Test
    void nothingLooksUpANameOrTheHostsOwnAddress() {
        DescribedPredicate<JavaMethodCall> looksUp = DescribedPredicate.describe(
                "a name is looked up",
                call -> call.getTarget()
                        .getFullName()
                        .matches("java\\.net\\.InetAddress\\.get(LocalHost|(All)?ByName|(Canonical)?HostName)\\(.*"));
        noClasses().should().callMethodWhere(looksUp).check(CLASSES);
    }
}
