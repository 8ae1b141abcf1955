package org.partita.core.proposal;

import java.util.List;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;

/** The answer to one proposed start. */
public sealed interface Ruling {
    /** Nothing changes. */
    record Refused(Reason reason) implements Ruling {}

    /** The jobs as they are to be, in order: the victims, and then the job itself unless it has to wait for them, and a new subjob's array. */
    record Granted(List<Job> jobs) implements Ruling {}
}
