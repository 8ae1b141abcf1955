package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.partita.core.json.PinnedFormat;

/**
 * A message in either direction. A WebSocket message holds one or more.
 *
 * @param epoch the term of the server that sent it, or that its sender last heard from
 */
@PinnedFormat("link/frame")
public record Frame<M>(
        long epoch,

        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
        M message) {}
