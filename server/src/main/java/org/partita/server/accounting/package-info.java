/** What each change adds to the record of how the machine was used. */
@NullMarked
package org.partita.server.accounting;

import org.jspecify.annotations.NullMarked;
