/** What a job asks for: chunks, their placement, and job-wide resources. */
@NullMarked
package org.partita.core.request;

import org.jspecify.annotations.NullMarked;
