package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;

/** A signal, a message or new limits for a run that is in progress. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface RunNotice {
    /** A signal for each of the run's processes. */
    @JsonTypeName("Signal")
    record Signal(int number) implements RunNotice {}

    /** A line to write to the run's output. */
    @JsonTypeName("Message")
    record Message(String text, boolean stdout, boolean stderr) implements RunNotice {}

    /** The run's current time limits, in seconds by resource. */
    @JsonTypeName("Limits")
    record TimeLimits(Map<String, Long> seconds) implements RunNotice {
        /** The resources whose limits a mom can change while a run is in progress. */
        public static final List<String> RESOURCES = List.of(BuiltInResources.WALLTIME, BuiltInResources.CPUT);

        public static TimeLimits of(ResourceRequest request) {
            Map<String, Long> seconds = new TreeMap<>();
            RESOURCES.forEach(name -> request.seconds(name).ifPresent(max -> seconds.put(name, max)));
            return new TimeLimits(seconds);
        }
    }
}
