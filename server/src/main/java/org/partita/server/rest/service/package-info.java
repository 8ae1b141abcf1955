/** The routes about the server's process: its health, its metrics and its end. */
@NullMarked
package org.partita.server.rest.service;

import org.jspecify.annotations.NullMarked;
