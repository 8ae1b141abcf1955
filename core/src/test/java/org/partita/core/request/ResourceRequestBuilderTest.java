package org.partita.core.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.Resources;

class ResourceRequestBuilderTest {
    private static final ResourceCatalog CATALOG = new ResourceCatalog(List.of(
            new ResourceDef("wd", ResourceType.BOOLEAN, ""),
            new ResourceDef("bigmem", ResourceType.BOOLEAN, "h"),
            new ResourceDef("storage", ResourceType.STRING, ""),
            new ResourceDef("filesystems", ResourceType.STRING, "h")));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                             | 1:ncpus=1                              | pack
            ncpus=4,mem=1gb                | 1:mem=1gb:ncpus=4                      | pack
            filesystems=home:fast          | 1:filesystems="home:fast":ncpus=1      | pack
            select=2:mpiprocs=8+mem=512MB  | 2:mpiprocs=8:ncpus=1+1:mem=512mb:ncpus=1 | free
            SELECT=2,Place=excl            | 2:ncpus=1                              | free:excl
            nodes=3                        | 3:ncpus=1                              | scatter
            nodes=2:ppn=2                  | 2:ncpus=2:mpiprocs=2                   | scatter
            nodes=2 : PPN = 2#excl         | 2:ncpus=2:mpiprocs=2                   | scatter:excl
            nodes=2:ppn=2:ncpus=3          | 2:ncpus=6:mpiprocs=2                   | scatter
            nodes=2:ppn=2,mem=4g           | 2:ncpus=2:mpiprocs=2:mem=2097152kb     | scatter
            nodes=1:ppn=4,ncpus=4          | 1:ncpus=4:mpiprocs=4                   | scatter
            nodes=2,ncpus=5                | 2:ncpus=3                              | scatter
            nodes=n1:ppn=2+2:bigmem        | 1:ncpus=2:host=n1:mpiprocs=2+2:bigmem=True:ncpus=1 | scatter
            """)
    void eachStyleBecomesChunksAndAPlace(String written, String select, String place) {
        ResourceRequest request = ModelFixtures.request(CATALOG, written);

        assertThat(request.select().text()).isEqualTo(select);
        assertThat(request.place().text()).isEqualTo(place);
    }

    @Test
    void theResourceListHasTheTotalsAndWhatWasWritten() {
        ResourceRequest request = ModelFixtures.request(
                CATALOG, "select=2:ncpus=2:mem=1gb:mpiprocs=2+mem=512MB,walltime=1:2:3,wd,storage=data/a+scratch/a");

        assertThat(listOf(request))
                .containsExactly(
                        "mem=2560mb",
                        "mpiprocs=4",
                        "ncpus=5",
                        "nodect=3",
                        "place=free",
                        "select=2:ncpus=2:mem=1gb:mpiprocs=2+mem=512MB",
                        "storage=data/a+scratch/a",
                        "walltime=01:02:03",
                        "wd=True");
        assertThat(request.walltimeSeconds()).hasValue(3723);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            foo=1                                | UNKNOWN_RESOURCE          | Unknown resource Resource_List.foo
            waltime=1                            | UNKNOWN_RESOURCE          | did you mean walltime?
            walltime=1h                          | BAD_VALUE                 | value Resource_List.walltime
            select=1,ncpus=2                     | HOST_RESOURCE_WITH_SELECT | resource is: ncpus
            select=1,nodes=1                     | NODES_WITH_SELECT         | place: nodes
            nodes=1,place=pack                   | NODES_WITH_SELECT         | place: nodes
            place=scatter                        | PLACE_WITHOUT_SELECT      | without "select"
            nodes=0                              | BAD_VALUE                 | at least 1
            nodes=1:ppn=0                        | BAD_VALUE                 | ppn must be
            nodes=1:ppn=2:ppn=3                  | DUPLICATE_IN_CHUNK        | mpiprocs
            nodes=1:nosuch                       | UNKNOWN_RESOURCE          | nosuch
            nodes=1:ppn=4,ncpus=8                | BAD_VALUE                 | nodes gives the job only 4
            nodes=1,mem=9223372036854775807      | BAD_VALUE                 | too large
            nodes=60000+60000                    | TOO_LARGE                 | chunks in a select
            select=100000:mpiprocs=101           | TOO_LARGE                 | mpiprocs in a job
            select=3:mem=4000pb                  | BAD_VALUE                 | total of a resource is too large
            """)
    void aBadRequestIsRefusedWithItsCause(String written, ErrorCode code, String cause) {
        assertThatThrownBy(() -> ModelFixtures.request(CATALOG, written))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    @Test
    void defaultsFillOnlyWhatIsLeftOut() {
        ResourceRequestBuilder resourceRequestBuilder = new ResourceRequestBuilder(
                CATALOG, typed("walltime=60,ncpus=8,place=scatter"), typed("mem=1gb,ncpus=2"));

        assertThat(listOf(resourceRequestBuilder.build(typed("select=1+1:mem=2gb"))))
                .contains("mem=3gb", "ncpus=4", "place=scatter", "walltime=00:01:00");
        assertThat(listOf(resourceRequestBuilder.build(typed("walltime=5"))))
                .contains("select=1:ncpus=8:mem=1gb", "walltime=00:00:05");
    }

    @Test
    void aDefaultSelectYieldsToTheOlderStyles() {
        ResourceRequestBuilder resourceRequestBuilder =
                new ResourceRequestBuilder(CATALOG, typed("select=2:ncpus=2"), Resources.NONE);

        assertThat(resourceRequestBuilder.build(typed("")).select().text()).isEqualTo("2:ncpus=2");
        assertThat(resourceRequestBuilder.build(typed("ncpus=3")).select().text())
                .isEqualTo("1:ncpus=3");
        assertThat(resourceRequestBuilder.build(typed("nodes=3")).select().text())
                .isEqualTo("3:ncpus=1");
    }

    @Provide
    Arbitrary<String> jumbles() {
        Arbitrary<String> words = Arbitraries.of(
                "1",
                "2",
                "0",
                ":",
                ":",
                "+",
                "#excl",
                "'",
                " ",
                ":ppn=2",
                ":ncpus=3",
                ":mem=1",
                ":bigmem",
                "=",
                "gb",
                "-",
                "4611686018427387904",
                ",mem=3",
                ",ncpus=2");
        return Combinators.combine(
                        Arbitraries.of("select=", "nodes=", "select=2", "nodes=2"),
                        words.list().ofMaxSize(5))
                .as((head, tail) -> head + String.join("", tail));
    }

    @Property(seed = "1", tries = 5000)
    void anyJumbleIsRefusedOrGivesAConsistentRequest(@ForAll("jumbles") String written) {
        ResourceRequest request;
        try {
            request = ModelFixtures.request(CATALOG, written);
        } catch (Refusal refusal) {
            assertThat(refusal.code().httpStatus()).isBetween(400, 499);
            return;
        }
        assertThat(Select.parse(request.select().text(), CATALOG)).isEqualTo(request.select());
        assertThat(request.resources().amount("nodect"))
                .isPositive()
                .isEqualTo(request.select().chunkCount());
        for (String name : List.of("ncpus", "mem")) {
            assertThat(request.resources().amount(name))
                    .isNotNegative()
                    .isEqualTo(request.select().totals().amount(name));
        }
    }

    private static Resources typed(String written) {
        return ResourceRequestBuilder.parse(ModelFixtures.parsePairs(written), CATALOG);
    }

    private static Stream<String> listOf(ResourceRequest request) {
        return request.resources().values().entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue().text());
    }
}
