package org.partita.commands.qsub;

import org.jspecify.annotations.Nullable;
import org.partita.core.api.SubmitRequest;
import org.partita.core.json.PinnedFormat;

/**
 * The state that qsub needs in order to resume in another agent.
 *
 * @param submission the request, until the server has stored it
 * @param job the job's id, once it is stored
 */
@PinnedFormat("command/qsub-checkpoint")
record QsubCheckpoint(
        @Nullable SubmitRequest submission, @Nullable String job, boolean quiet, boolean block, boolean interactive) {}
