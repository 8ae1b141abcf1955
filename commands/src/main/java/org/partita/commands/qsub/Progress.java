package org.partita.commands.qsub;

import org.jspecify.annotations.Nullable;
import org.partita.core.api.Submission;
import org.partita.core.json.PinnedFormat;

/**
 * How far qsub has come: all that it needs to go on in another agent.
 *
 * @param submission present until the server has stored it
 * @param job the id, from then on
 */
@PinnedFormat("command/qsub-checkpoint")
record Progress(
        @Nullable Submission submission, @Nullable String job, boolean quiet, boolean block, boolean interactive) {}
