package org.partita.server.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.job.JobInput;
import org.partita.core.job.RunId;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Payload;
import org.partita.server.writer.Writer;

/** The token that each run gets. It is worked out from the run, so it is stored nowhere, and it holds while that run goes on. */
public final class JobTokens {
    private static final String ALGORITHM = "HmacSHA256";
    private static final Pattern FORM =
            Pattern.compile(Api.JOB_TOKEN_PREFIX + "([1-8]?\\d{1,18})_(\\d{1,9})_\\p{XDigit}{64}");

    private final Writer writer;
    private final Mac mac;
    private final Predicate<String> isRevoked;

    /** Takes a test of whether a mom's host has been revoked. */
    public JobTokens(Writer writer, String secret, Predicate<String> isRevoked) {
        this.isRevoked = isRevoked;
        this.writer = writer;
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    /** What a job is launched with, once its token is among the variables. */
    public Payload granted(long id, Payload payload) {
        Map<String, String> variables = new LinkedHashMap<>(payload.input().variables());
        writer.view().job(id).ifPresent(job -> variables.put(Api.TOKEN_VARIABLE, tokenOf(job.runId())));
        return new Payload(
                new JobInput(
                        variables, payload.input().command(), payload.input().submitArguments()),
                payload.script(),
                payload.idempotencyKey());
    }

    /** The job's owner, acting from inside it. Each of its nodes has the token, so that gives no more than a user's rights. */
    public Optional<Caller> holder(String token) {
        return runOf(token)
                .flatMap(run -> writer.view()
                        .job(run.job())
                        .filter(job ->
                                job.activeRun().isPresent() && job.runId().equals(run))
                        .filter(job -> job.activeRun().orElseThrow().placement().moms().stream()
                                .noneMatch(isRevoked))
                        .map(job -> job.spec().owner())
                        .map(owner -> new Caller(owner.user(), owner.groups(), owner.host())
                                .inside(run)
                                .asOrdinary()));
    }

    /**
     * A caller whom a host vouches for is inside a job if they show its token and own it. That holds for a run that was given up
     * too, which goes on while its mom is away: taken for an outsider, it would add its children beside those of the next run.
     */
    public Caller locate(Caller caller, @Nullable String token) {
        return Optional.ofNullable(token)
                .flatMap(this::runOf)
                .filter(run -> writer.view()
                        .job(run.job())
                        .filter(job -> job.spec().owner().user().equals(caller.user()))
                        .isPresent())
                .map(caller::inside)
                .orElse(caller);
    }

    private Optional<RunId> runOf(String token) {
        return Optional.of(FORM.matcher(token))
                .filter(Matcher::matches)
                .map(parts -> new RunId(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2))))
                .filter(run -> MessageDigest.isEqual(
                        token.getBytes(UTF_8), tokenOf(run).getBytes(UTF_8)));
    }

    private String tokenOf(RunId run) {
        String named = Api.JOB_TOKEN_PREFIX + run.job() + "_" + run.attempt() + "_";
        return named + HexFormat.of().formatHex(mac.doFinal(named.getBytes(UTF_8)));
    }
}
