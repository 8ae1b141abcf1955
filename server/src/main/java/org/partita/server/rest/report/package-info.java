/** The routes of reports. */
@NullMarked
package org.partita.server.rest.report;

import org.jspecify.annotations.NullMarked;
