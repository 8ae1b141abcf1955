package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.partita.core.json.PinnedFormat;

/**
 * The envelope of a link message in either direction. A WebSocket message holds one or more.
 *
 * @param epoch the lease epoch of the server that sent it, or that its sender last heard from
 */
@PinnedFormat("link/frame")
public record LinkFrame<M>(
        long epoch,

        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
        M message) {}
