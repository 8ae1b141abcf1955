package org.partita.server.report;

import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.server.rest.http.Parameter;

/**
 * The resource whose hours a report counts.
 */
public record Measure(String resource, ResourceType type) {
    public static final Measure CPUS = new Measure(BuiltIn.NCPUS, ResourceType.LONG);

    static final Parameter<String> RESOURCE = Parameter.of(
            "resource", AttributeType.TEXT, "One that jobs use up on nodes; by default, ncpus. A size counts in gb");

    static Measure of(Inquiry inquiry) {
        String name = inquiry.find(RESOURCE).orElse(BuiltIn.NCPUS).strip();
        ResourceDef def = inquiry.state().catalog().require(name, name);
        if (def.isInvisible() && !inquiry.role().covers(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.because(def.name() + " is for managers and operators");
        }
        if (!def.isConsumedOnNodes()) {
            throw ErrorCode.BAD_VALUE.because(
                    "jobs do not use up " + def.name() + " on nodes, as they do ncpus or mem");
        }
        return new Measure(def.name(), def.type());
    }

    /** How much of it makes one: a gigabyte, for a size. */
    double unit() {
        return type == ResourceType.SIZE ? 1 << 30 : 1;
    }

    boolean isWhole() {
        return type != ResourceType.FLOAT;
    }
}
