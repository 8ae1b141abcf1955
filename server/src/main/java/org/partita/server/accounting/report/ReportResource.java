package org.partita.server.accounting.report;

import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.server.http.RestParameter;

/** The resource whose hours a report counts. */
public record ReportResource(String resource, ResourceType type) {
    public static final ReportResource CPUS = new ReportResource(BuiltInResources.NCPUS, ResourceType.LONG);

    static final RestParameter<String> RESOURCE = RestParameter.of(
            "resource", AttributeType.TEXT, "One that jobs use up on nodes; by default, ncpus. A size counts in gb");

    static ReportResource of(ReportRequest request) {
        String name = request.find(RESOURCE).orElse(BuiltInResources.NCPUS).strip();
        ResourceDef def = request.state().catalog().require(name, name);
        if (def.isInvisible() && !request.role().isAtLeast(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.because(def.name() + " is for managers and operators");
        }
        if (!def.isConsumedOnNodes()) {
            throw ErrorCode.BAD_VALUE.because(
                    "jobs do not use up " + def.name() + " on nodes, as they do ncpus or mem");
        }
        return new ReportResource(def.name(), def.type());
    }

    /** Returns the amount that counts as one unit: a gigabyte for a size, and otherwise 1. */
    double unit() {
        return type == ResourceType.SIZE ? 1 << 30 : 1;
    }

    boolean isInteger() {
        return type != ResourceType.FLOAT;
    }
}
