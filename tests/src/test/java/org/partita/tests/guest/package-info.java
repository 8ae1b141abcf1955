/** The opt-in test of the .deb on an emulated machine with cgroup v2 and systemd. */
@NullMarked
package org.partita.tests.guest;

import org.jspecify.annotations.NullMarked;
