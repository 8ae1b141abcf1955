/** Limits on what users, groups, projects and everyone together may run and queue. */
@NullMarked
package org.partita.core.limit;

import org.jspecify.annotations.NullMarked;
