/** The routes that list a job's tree and wait for jobs. */
@NullMarked
package org.partita.server.tree.http;

import org.jspecify.annotations.NullMarked;
