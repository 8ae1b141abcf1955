/** Runs the site's hooks, prologue and epilogue on this node. */
@NullMarked
package org.partita.mom.hook;

import org.jspecify.annotations.NullMarked;
