package org.partita.server.job.command;

import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;

/** Parses the resources that a user requests with -l. */
public final class RequestedResourceParser {
    private RequestedResourceParser() {}

    /** Refuses resources and values that only operators may request, unless the role allows them. */
    public static Resources parse(Map<String, String> written, ResourceCatalog catalog, Role role) {
        Resources given = ResourceRequestBuilder.parse(written, catalog);
        if (!role.isAtLeast(Role.OPERATOR)) {
            if (given.get(BuiltInResources.NICE) instanceof IntegerValue nice && nice.amount() < 0) {
                throw ErrorCode.BAD_VALUE
                        .about("Resource_List." + BuiltInResources.NICE)
                        .because("only an operator may ask for less than 0");
            }
            Stream.concat(Stream.of(given), ResourceRequestBuilder.writtenChunks(given, catalog))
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
