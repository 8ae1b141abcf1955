/** What an admin can say about how one scheduler chooses: its attributes, and the small languages of their values. */
@NullMarked
package org.partita.core.policy;

import org.jspecify.annotations.NullMarked;
