/** Sends mail, including the notifications about users' jobs and reservations. */
@NullMarked
package org.partita.server.mail;

import org.jspecify.annotations.NullMarked;
