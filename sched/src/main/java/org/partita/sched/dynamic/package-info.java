/** Resources whose free amount a site's program reports, such as licences. */
@NullMarked
package org.partita.sched.dynamic;

import org.jspecify.annotations.NullMarked;
