package org.partita.core.state;

import org.partita.core.json.PinnedFormat;

/**
 * The stored fairshare usage of one entity under one scheduler. The entity's running jobs count on top of it.
 *
 * @param amount negative where an admin set usage below what the running jobs have used so far
 * @param asOf the decays after this time have yet to be applied
 */
@PinnedFormat("database/fairshare-event")
public record Account(String sched, String entity, double amount, long asOf) {}
