package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;

/** Something for a run that goes on. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface Notice {
    /** For each of its processes. */
    @JsonTypeName("Signal")
    record Signal(int number) implements Notice {}

    /** A line for its output. */
    @JsonTypeName("Message")
    record Message(String text, boolean stdout, boolean stderr) implements Notice {}

    /** Its limits on time as they are now, in seconds by resource. */
    @JsonTypeName("Limits")
    record Limits(Map<String, Long> seconds) implements Notice {
        /** The resources that a mom can hold a run to anew. */
        public static final List<String> RESOURCES = List.of(BuiltIn.WALLTIME, BuiltIn.CPUT);

        public static Limits of(Request request) {
            Map<String, Long> seconds = new TreeMap<>();
            RESOURCES.forEach(name -> request.seconds(name).ifPresent(most -> seconds.put(name, most)));
            return new Limits(seconds);
        }
    }
}
