/** Detects problems in the running cluster, and notifies people of them. */
@NullMarked
package org.partita.server.alert;

import org.jspecify.annotations.NullMarked;
