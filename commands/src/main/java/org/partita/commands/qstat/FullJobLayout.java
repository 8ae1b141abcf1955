package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.AttributeFormatter;
import org.partita.commands.layout.ObjectListing;
import org.partita.commands.layout.OutputFormat;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobInput;

/** The listing of qstat -f, which shows every attribute of each job. */
final class FullJobLayout implements JobLayout {
    private final ObjectListing listing;
    private final AttributeFormatter formatter;
    private final OutputFormat format;

    FullJobLayout(ObjectListing listing, ZoneId zone, OutputFormat format) {
        this.format = format;
        this.listing = listing;
        this.formatter = new AttributeFormatter(TABLE)
                .withDates(zone)
                .withConversion(FINISHED, UnaryOperator.identity())
                .withTextConversion(EXECUTABLE, program -> jsdl("Executable", program.asText()))
                .withTextConversion(
                        ARGUMENT_LIST,
                        arguments -> ApiObject.items(arguments).stream()
                                .map(argument -> jsdl("Argument", argument))
                                .collect(Collectors.joining()));
    }

    private static String jsdl(String element, String text) {
        return "<jsdl-hpcpa:" + element + ">" + StringEscapeUtils.escapeXml11(text) + "</jsdl-hpcpa:" + element + ">";
    }

    @Override
    public List<Attribute<?>> requiredAttributes() {
        return TABLE.all();
    }

    @Override
    public void begin(String server, Optional<String> comment) {
        listing.begin(server);
    }

    @Override
    public void add(ApiObject job) {
        listing.add(job.name(), formatter.toFields(format == OutputFormat.TEXT ? withDelimitedWorkdir(job) : job));
    }

    /**
     * pysqa reads a job's directory from between "PBS_O_WORKDIR=" and ",PBS", and fails if any job lacks either. A job
     * from the REST API may have no directory, and another user's job shows no variable after it. This adds an empty
     * directory and PBS_O_HOST where they are missing; the host is not secret.
     */
    private static ApiObject withDelimitedWorkdir(ApiObject job) {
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
