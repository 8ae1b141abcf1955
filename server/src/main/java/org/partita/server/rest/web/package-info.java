/** The dashboard's files, its sign-in, and the routes that were made for it. */
@NullMarked
package org.partita.server.rest.web;

import org.jspecify.annotations.NullMarked;
