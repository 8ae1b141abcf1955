/** The services that submit, find, route and control jobs. */
@NullMarked
package org.partita.server.job;

import org.jspecify.annotations.NullMarked;
