package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;
import org.partita.commands.layout.Fields;
import org.partita.commands.layout.Format;
import org.partita.commands.layout.Listing;
import org.partita.commands.layout.Status;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobInput;

/** Every attribute of each job: qstat -f. */
final class FullJobs implements JobLayout {
    private final Listing listing;
    private final Fields fields;
    private final Format format;

    FullJobs(Listing listing, ZoneId zone, Format format) {
        this.format = format;
        this.listing = listing;
        this.fields = new Fields(TABLE)
                .withDates(zone)
                .with(FINISHED, UnaryOperator.identity())
                .withText(EXECUTABLE, program -> jsdl("Executable", program.asText()))
                .withText(
                        ARGUMENT_LIST,
                        arguments -> Status.items(arguments).stream()
                                .map(argument -> jsdl("Argument", argument))
                                .collect(Collectors.joining()));
    }

    private static String jsdl(String element, String text) {
        return "<jsdl-hpcpa:" + element + ">" + StringEscapeUtils.escapeXml11(text) + "</jsdl-hpcpa:" + element + ">";
    }

    @Override
    public List<Attribute<?>> needs() {
        return TABLE.all();
    }

    @Override
    public void begin(String server, Optional<String> comment) {
        listing.begin(server);
    }

    @Override
    public void add(Status job) {
        listing.add(job.name(), fields.of(format == Format.TEXT ? withDelimitedWorkdir(job) : job));
    }

    /**
     * pysqa takes what is between "PBS_O_WORKDIR=" and ",PBS" as a job's directory, and fails if any job lacks either. A job from the
     * REST API may have no directory, and that of another user has nothing after it. The host that fills in is no secret.
     */
    private static Status withDelimitedWorkdir(Status job) {
        if (!(job.json().get(VARIABLE_LIST.name()) instanceof ObjectNode variables)) {
            return job;
        }
        job.text(SUBMIT_HOST).ifPresent(host -> {
            ObjectNode all = variables.objectNode();
            if (!variables.has(JobInput.WORKDIR)) {
                all.put(JobInput.WORKDIR, "");
            }
            all.setAll(variables);
            all.putIfAbsent("PBS_O_HOST", all.textNode(host));
            ((ObjectNode) job.json()).set(VARIABLE_LIST.name(), all);
        });
        return job;
    }

    @Override
    public void end() {
        listing.end();
    }
}
