package org.partita.sched.plan;

import java.util.List;
import org.partita.core.wire.FromSched;

/**
 * The result of a pass.
 *
 * @param starts in the order in which the server must apply them
 * @param reasons one for each class that has jobs left waiting
 * @param finished false if the pass ran out of time
 */
public record Decision(
        List<FromSched.Start> starts,
        List<FromSched.TopJob> topJobs,
        List<FromSched.ClassReason> reasons,
        boolean finished) {}
