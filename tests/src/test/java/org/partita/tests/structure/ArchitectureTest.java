package org.partita.tests.structure;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.server.ServerAssembly;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.state.StateCommand;
import org.partita.server.state.writer.Writer;
import org.partita.tests.fixture.CheckoutPaths;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("org.partita");

    /** The classes that hold pure logic: the model, the state machine, the planner and the mom's logic. */
    private static final DescribedPredicate<JavaClass> LOGIC = inPackages(
                    "org.partita.core..",
                    "org.partita.server.state",
                    "org.partita.server.accounting.record",
                    "org.partita.server.*.command..",
                    "org.partita.sched.*..",
                    "org.partita.mom.run..")
            .and(not(inPackages(
                    "org.partita.core.link..",
                    "org.partita.core.home..",
                    "org.partita.core.process..",
                    "org.partita.sched.process..")))
            .or(JavaClass.Predicates.implement(StateCommand.class));

    private static final DescribedPredicate<JavaClass> SERVER = inPackages("org.partita.server..");

    private static final DescribedPredicate<JavaClass> KERNEL = inPackages(
            "org.partita.server.state..",
            "org.partita.server.store..",
            "org.partita.server.http..",
            "org.partita.server.link..",
            "org.partita.server.os..",
            "org.partita.server.feature..");

    /** Fails if a pattern matches no class, so that renaming a package cannot turn a rule off. */
    private static DescribedPredicate<JavaClass> inPackages(String... patterns) {
        for (String pattern : patterns) {
            assertThat(CLASSES.stream().anyMatch(JavaClass.Predicates.resideInAPackage(pattern)))
                    .as("some class is in " + pattern)
                    .isTrue();
        }
        return JavaClass.Predicates.resideInAnyPackage(patterns);
    }

    /** Reads the names of source files, because the other modules' tests are not on this class path. */
    @Test
    void noTwoClassesShareAName() throws IOException {
        List<String> names = new ArrayList<>();
        try (Stream<Path> modules = Files.list(CheckoutPaths.ROOT)) {
            for (Path sources : modules.map(module -> module.resolve("src"))
                    .filter(Files::isDirectory)
                    .toList()) {
                try (Stream<Path> files = Files.walk(sources)) {
                    files.map(file -> file.getFileName().toString())
                            .filter(name -> name.matches("[A-Z].*\\.java"))
                            .forEach(names::add);
                }
            }
        }
        assertThat(names).contains("Writer.java", "WriterTest.java");
        assertThat(names.stream().filter(name -> Collections.frequency(names, name) > 1))
                .as("names that are used twice")
                .isEmpty();
    }

    @Test
    void theKernelImportsNoFeature() {
        noClasses()
                .that(KERNEL)
                .should()
                .dependOnClassesThat(SERVER.and(not(KERNEL)))
                .check(CLASSES);
    }

    @Test
    void theServerProcessDoesNotManageTheLocalCluster() {
        noClasses()
                .that(SERVER)
                .should()
                .dependOnClassesThat(inPackages("org.partita.local.."))
                .check(CLASSES);
    }

    /** The order of observers matters, so it must be visible in one place. */
    @Test
    void onlyTheAssemblyRegistersObservers() {
        assertThat(callersOf(Writer.class, "addObserver")).containsOnly(CLASSES.get(ServerAssembly.class));
        assertThat(callersOf(ServerKernel.class, "observe|observers"))
                .isNotEmpty()
                .allMatch(caller -> caller.isAssignableTo(Feature.class));
    }

    private static Stream<JavaClass> callersOf(Class<?> owner, String methods) {
        return CLASSES.get(owner).getAccessesToSelf().stream()
                .filter(access -> access.getName().matches(methods))
                .map(JavaAccess::getOriginOwner)
                .filter(caller -> !caller.isEquivalentTo(owner));
    }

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
                        .or(JavaClass.Predicates.belongToAnyOf(Files.class, ProcessBuilder.class))
                        .or(KERNEL.and(not(inPackages("org.partita.server.state")))))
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
