package org.partita.commands.qstat;

import static org.partita.core.job.JobAttributes.*;

import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.text.StringEscapeUtils;
import org.partita.commands.layout.Fields;
import org.partita.commands.layout.Listing;
import org.partita.commands.layout.Status;
import org.partita.core.attribute.Attribute;

/** Every attribute of each job: qstat -f. */
final class FullJobs implements JobLayout {
    private final Listing listing;
    private final Fields fields;

    FullJobs(Listing listing, ZoneId zone) {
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
        listing.add(job.name(), fields.of(job));
    }

    @Override
    public void end() {
        listing.end();
    }
}
