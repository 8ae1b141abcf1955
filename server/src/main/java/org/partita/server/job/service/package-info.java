/** The services that submit, find, route and control jobs. */
@NullMarked
package org.partita.server.job.service;

import org.jspecify.annotations.NullMarked;
