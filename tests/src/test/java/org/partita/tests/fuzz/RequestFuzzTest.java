package org.partita.tests.fuzz;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.request.Place;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.request.Select;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Resources;

/** Parses each input as a select, a place and the older nodes specification. */
class RequestFuzzTest {
    private static final ResourceCatalog CATALOG = new ResourceCatalog(List.of());

    @ValueSource(
            strings = {
                "2:ncpus=4:mem=1.5gb:mpiprocs=2+1:host=\"a:b\":arch='x \"y'+ngpus=1:soft_mem=1gb",
                "arch='x \"y'z:host=\"it's\"'\"'",
                "scatter:exclhost:group=host",
                "2:ppn=4:ncpus=2+node1:ppn=1#excl",
                "100000:mem=8pb"
            })
    @Timeout(FuzzChecks.TIMEOUT_SECONDS)
    @FuzzTest
    void isReadOrRefused(@NotNull String input) {
        String text = FuzzChecks.sometimesInflated(input);
        FuzzChecks.assertRoundTrip(text, select -> Select.parse(select, CATALOG), Select::text);
        FuzzChecks.assertRoundTrip(text, Place::parse, Place::text);
        for (String resource : List.of(BuiltInResources.SELECT, BuiltInResources.NODES)) {
            FuzzChecks.tryParse(() -> new ResourceRequestBuilder(CATALOG, Resources.NONE, Resources.NONE)
                    .build(ResourceRequestBuilder.parse(Map.of(resource, text), CATALOG)));
        }
    }
}
