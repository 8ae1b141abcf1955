/** Summaries of the cluster for the dashboard. */
@NullMarked
package org.partita.server.overview;

import org.jspecify.annotations.NullMarked;
