/** Finds what is wrong with the running cluster, and tells people. */
@NullMarked
package org.partita.server.alert;

import org.jspecify.annotations.NullMarked;
