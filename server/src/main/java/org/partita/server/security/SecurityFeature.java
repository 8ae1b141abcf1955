package org.partita.server.security;

import io.vertx.core.Context;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Server;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;
import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.http.RestServer;
import org.partita.server.os.SafeFiles;
import org.partita.server.security.tls.ClusterCa;
import org.partita.server.state.writer.ReadView;
import org.partita.server.state.writer.Writer;
import org.partita.server.store.QueryPool;

/** Authentication: the credentials of hosts, users and jobs, and the server's certificate. */
public final class SecurityFeature implements Feature {
    public final RequestAuthenticator authenticator;
    public final JobTokens jobTokens;
    public final UserAclResolver userAcls;

    private final PbsConf conf;
    private final @Nullable ClusterCa ca;
    private final TokenRegistry tokens;
    private final HostRegistry hosts;
    private final UserDirectory users;

    public SecurityFeature(Context loop, ReadView readView, QueryPool queryPool, PbsConf conf, ClusterSecrets secrets) {
        this.conf = conf;
        ca = secrets.ca();
        tokens = new TokenRegistry(loop.owner(), queryPool, readView::now);
        hosts = new HostRegistry(loop.owner(), queryPool, readView::now, conf);
        jobTokens = new JobTokens(readView, secrets.jobKey(), hosts::isRevoked);
        users = UserDirectory.ofThisHost(loop, readView.serverIdentity().host(), readView::now);
        userAcls = new UserAclResolver(users::hasAccount);
        Supplier<List<String>> proxies = () ->
                readView.view().server().settings().find(Server.TOKEN_PROXIES).orElse(List.of());
        authenticator = new RequestAuthenticator(
                hosts, tokens, jobTokens, users, ca == null ? new LocalClientCheck(loop, users, proxies) : null);
    }

    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        Writer writer = kernel.writer();
        HostLinkAuthorizer links = new HostLinkAuthorizer(writer, kernel.moms(), kernel.scheds());
        kernel.observe(links);
        daemon.lease().onAcquired(tokens::load);
        daemon.lease().onAcquired(hosts::load);
        new TokenRoutes(writer, authenticator, tokens, users).addTo(daemon.routes());
        new HostRoutes(writer, conf, ca, authenticator, hosts, tokens, links).addTo(daemon.routes());
        new SignInRoutes(writer, authenticator, tokens, conf.url()).addTo(daemon.routes());
        new LinkRoutes(writer, authenticator, links).addTo(daemon.routes());
    }

    /** Writes the authority's certificate to the home, for this host's clients. Returns null on a cluster without TLS. */
    public RestServer.@Nullable Certificates setUpTls() {
        ClusterCa authority = ca;
        if (authority == null) {
            return null;
        }
        Path file = conf.home().caFile();
        if (!conf.failover().isEmpty()
                && SafeFiles.read(file)
                        .filter(known ->
                                !known.strip().equals(authority.certificate().strip()))
                        .isPresent()) {
            throw new FatalException("the database is not this cluster's, since its authority is not the one in " + file
                    + "; give --db the active server's database");
        }
        SafeFiles.writeAtomically(file, authority.certificate(), SafeFiles.PUBLIC_MODE);
        return new RestServer.Certificates(
                address -> authority.issue(address, Instant.now()), ClusterCa.SERVER_CERT_LIFETIME);
    }
}
