package org.partita.tests.fuzz;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.request.Place;
import org.partita.core.request.Requests;
import org.partita.core.request.Select;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Resources;

/** Each input is read as a select, a place and the older nodes. */
class RequestFuzzTest {
    private static final Catalog CATALOG = new Catalog(List.of());

    @ValueSource(
            strings = {
                "2:ncpus=4:mem=1.5gb:mpiprocs=2+1:host=\"a:b\":arch='x \"y'+ngpus=1:soft_mem=1gb",
                "arch='x \"y'z:host=\"it's\"'\"'",
                "scatter:exclhost:group=host",
                "2:ppn=4:ncpus=2+node1:ppn=1#excl",
                "100000:mem=8pb"
            })
    @Timeout(Fuzz.SECONDS)
    @FuzzTest
    void isReadOrRefused(@NotNull String input) {
        String text = Fuzz.swollen(input);
        Fuzz.roundTrip(text, select -> Select.parse(select, CATALOG), Select::text);
        Fuzz.roundTrip(text, Place::parse, Place::text);
        for (String resource : List.of(BuiltIn.SELECT, BuiltIn.NODES)) {
            Fuzz.attempt(() -> new Requests(CATALOG, Resources.NONE, Resources.NONE)
                    .build(Requests.parse(Map.of(resource, text), CATALOG)));
        }
    }
}
