/** What a host has, and how a mom divides it into nodes. */
@NullMarked
package org.partita.mom.machine;

import org.jspecify.annotations.NullMarked;
