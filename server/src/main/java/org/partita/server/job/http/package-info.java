/** The routes for jobs, and paged listings. */
@NullMarked
package org.partita.server.job.http;

import org.jspecify.annotations.NullMarked;
