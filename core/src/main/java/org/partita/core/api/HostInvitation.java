package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * What a host needs to join the cluster.
 *
 * @param failover the cluster's other servers
 * @param ca the fingerprint of the cluster's certificate authority
 * @param name if present, the only host name that the invitation admits
 */
@ApiSchema(name = "Invitation", description = "What a host needs to join.")
public record HostInvitation(
        String url,
        List<String> failover,
        String token,
        String ca,
        @Nullable String name,
        long expiresAt) {
    @ApiSchema(
            name = "InvitationWanted",
            description =
                    "The body that invites a host. Without expires_in, which is in seconds, the invitation lasts an hour.")
    public record CreateRequest(
            @Nullable String name, @Nullable Long expiresIn) {}
}
