/** Sends mail, and tells people about their jobs and reservations with it. */
@NullMarked
package org.partita.server.mail;

import org.jspecify.annotations.NullMarked;
