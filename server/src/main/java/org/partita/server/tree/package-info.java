/** Job trees: jobs that submit other jobs and wait for them. */
@NullMarked
package org.partita.server.tree;

import org.jspecify.annotations.NullMarked;
