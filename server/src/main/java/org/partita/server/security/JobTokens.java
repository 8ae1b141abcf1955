package org.partita.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.job.JobInput;
import org.partita.core.job.RunId;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.JobPayload;
import org.partita.server.state.writer.ReadView;

/**
 * Issues and verifies the token that each run gets. The token is an HMAC of the run's id, so it is not stored, and it
 * is valid while that run lasts.
 */
public final class JobTokens {
    private static final Pattern TOKEN_PATTERN =
            Pattern.compile(Api.JOB_TOKEN_PREFIX + "([1-8]?\\d{1,18})_(\\d{1,9})_\\p{XDigit}{64}");

    private final ReadView readView;
    private final HmacUtils mac;
    private final Predicate<String> isRevoked;

    /** The predicate says whether a mom's host has been revoked. */
    public JobTokens(ReadView readView, String secret, Predicate<String> isRevoked) {
        this.isRevoked = isRevoked;
        this.readView = readView;
        mac = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret);
    }

    /** Returns a job's launch data with its token added to the environment. */
    public JobPayload withToken(long id, JobPayload payload) {
        Map<String, String> variables = new LinkedHashMap<>(payload.input().variables());
        readView.view().job(id).ifPresent(job -> variables.put(Api.TOKEN_VARIABLE, tokenOf(job.runId())));
        return new JobPayload(
                new JobInput(
                        variables, payload.input().command(), payload.input().submitArguments()),
                payload.script(),
                payload.idempotencyKey());
    }

    /**
     * Returns the job's owner as a caller inside the job. Every node of the job has the token, so it gives no more than
     * a user's rights.
     */
    public Optional<AuthenticatedCaller> authenticate(String token) {
        return runOf(token)
                .flatMap(run -> readView.view()
                        .job(run.job())
                        .filter(job ->
                                job.activeRun().isPresent() && job.runId().equals(run))
                        .filter(job -> job.activeRun().orElseThrow().placement().moms().stream()
                                .noneMatch(isRevoked))
                        .map(job -> job.spec().owner())
                        .map(owner -> new AuthenticatedCaller(owner.user(), owner.groups(), owner.host())
                                .insideRun(run)
                                .asUnprivileged()));
    }

    /**
     * Marks a caller whom a host has authenticated as inside a job, if they present its token and own it. This also
     * applies to a run that the server has given up but that continues while its mom is disconnected. Treated as an
     * outside caller, that run would add its children beside those of the next run.
     */
    public AuthenticatedCaller withEnclosingRun(AuthenticatedCaller caller, @Nullable String token) {
        return Optional.ofNullable(token)
                .flatMap(this::runOf)
                .filter(run -> readView.view()
                        .job(run.job())
                        .filter(job -> job.spec().owner().user().equals(caller.user()))
                        .isPresent())
                .map(caller::insideRun)
                .orElse(caller);
    }

    private Optional<RunId> runOf(String token) {
        return Optional.of(TOKEN_PATTERN.matcher(token))
                .filter(Matcher::matches)
                .map(parts -> new RunId(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2))))
                .filter(run -> MessageDigest.isEqual(
                        token.getBytes(UTF_8), tokenOf(run).getBytes(UTF_8)));
    }

    private String tokenOf(RunId run) {
        String named = Api.JOB_TOKEN_PREFIX + run.job() + "_" + run.attempt() + "_";
        return named + mac.hmacHex(named);
    }
}
