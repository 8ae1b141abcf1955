/** When a job may start or resume. Begin at {@link org.partita.core.rule.StartRules}, the list of all rules. */
@NullMarked
package org.partita.core.rule;

import org.jspecify.annotations.NullMarked;
