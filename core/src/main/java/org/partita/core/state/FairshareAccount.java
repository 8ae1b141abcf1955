package org.partita.core.state;

import org.partita.core.json.PinnedFormat;

/**
 * The stored fairshare usage of one entity under one scheduler. The usage of the entity's running jobs is added to it.
 *
 * @param amount negative if an admin set the usage below what the running jobs have used so far
 * @param asOf decays after this time have yet to be applied
 */
@PinnedFormat("database/fairshare-event")
public record FairshareAccount(String sched, String entity, double amount, long asOf) {}
