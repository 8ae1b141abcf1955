package org.partita.server.machine.job;

import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.request.Requests;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;

/** The resources that someone asks for with -l. */
public final class AskedResources {
    private AskedResources() {}

    /** Refuses those that only operators may ask for. */
    public static Resources parse(Map<String, String> written, Catalog catalog, Role role) {
        Resources given = Requests.parse(written, catalog);
        if (!role.covers(Role.OPERATOR)) {
            if (given.get(BuiltIn.NICE) instanceof Count nice && nice.amount() < 0) {
                throw ErrorCode.BAD_VALUE
                        .about("Resource_List." + BuiltIn.NICE)
                        .because("only an operator may ask for less than 0");
            }
            Stream.concat(Stream.of(given), Requests.writtenChunks(given, catalog))
                    .flatMap(resources -> resources.values().keySet().stream())
                    .filter(name -> catalog.is(name, ResourceDef::isPrivileged))
                    .findFirst()
                    .ifPresent(name -> {
                        throw ErrorCode.READ_ONLY_ATTRIBUTE.about("Resource_List." + name);
                    });
        }
        return given;
    }
}
