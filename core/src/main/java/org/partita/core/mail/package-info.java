/** The attributes that say who gets mail, and how it is sent. */
@NullMarked
package org.partita.core.mail;

import org.jspecify.annotations.NullMarked;
