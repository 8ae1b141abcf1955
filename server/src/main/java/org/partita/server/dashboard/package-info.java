/** The dashboard's pages and the summaries that they show. */
@NullMarked
package org.partita.server.dashboard;

import org.jspecify.annotations.NullMarked;
