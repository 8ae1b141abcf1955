package org.partita.mom.spool;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.partita.core.job.RunId;
import org.partita.core.timer.Timers;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.UsageSample;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.RunNotice;
import org.partita.mom.config.ProcessLimit;
import org.partita.mom.contain.JobContainment;
import org.partita.mom.launch.NodeContext;
import org.partita.mom.launch.RunFiles;
import org.partita.mom.launch.ShepherdFields;
import org.partita.mom.run.CannotStartException;
import org.partita.mom.run.Shepherds;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Controls real shepherds through files in the spool. It accesses no other files, so no user can make it block. */
public final class SpooledShepherds implements Shepherds {
    private static final Logger LOG = LoggerFactory.getLogger(SpooledShepherds.class);
    private static final int COOKIE_BYTES = 16;

    private final NodeContext context;
    private final MomSpool spool;
    private final ShepherdLauncher launcher;
    private final JobContainment containment;
    private final Timers timers;
    private final SecureRandom random = new SecureRandom();
    /** This starts above any notice number that an earlier mom has used. */
    private long lastNoticeNumber;

    public SpooledShepherds(
            NodeContext context, MomSpool spool, ShepherdLauncher launcher, JobContainment containment, Timers timers) {
        this.containment = containment;
        this.context = context;
        this.spool = spool;
        this.launcher = launcher;
        this.timers = timers;
        lastNoticeNumber = timers.epochSeconds() * 1_000_000;
    }

    /** Also removes directories that an earlier mom was creating or deleting when it died. */
    @Override
    public List<RunId> recordedRuns() {
        List<RunId> recorded = new ArrayList<>();
        for (RunId run : spool.runs()) {
            if (spool.directory(run).isRecorded()) {
                recorded.add(run);
                recoverBounds(run);
            } else {
                remove(run);
            }
        }
        return recorded;
    }

    @Override
    public void record(LaunchSpec launch) {
        RunDirectory directory = spool.directory(launch.run());
        try {
            ShepherdFields bounds = containment.allocate(
                    launch.run(), launch.placement(), launch.spec().request());
            ProcessLimit.of(context.config().get()).forEach(limit -> bounds.add("rlimit", limit.text()));
            directory.create(new RunFiles(context, launch, directory.path(), newCookie(), bounds));
        } catch (CannotStartException e) {
            containment.release(launch.run());
            throw e;
        } catch (IOException e) {
            remove(launch.run());
            throw new CannotStartException("cannot write to the node's spool: " + e.getMessage());
        }
    }

    /** Also resends a wake signal that may have been lost with an earlier mom or launcher. */
    @Override
    public void supervise(RunId run) {
        launcher.startShepherd(run);
        if (spool.directory(run).has(RunDirectory.STOP) || isAbandoned(run)) {
            launcher.wakeShepherd(run);
        }
    }

    @Override
    public void stop(RunId run, boolean requeue) {
        if (requeue) {
            setFlagAndWake(run, RunDirectory.REQUEUE);
        } else {
            clearFlag(run, RunDirectory.REQUEUE);
        }
        containment.markEnding(run);
        setFlagAndWake(run, RunDirectory.STOP);
    }

    @Override
    public void setRunMode(RunId run, RunMode runMode) {
        if (runMode != RunMode.RUNNING) {
            containment.markSuspended(run);
            if (runMode == RunMode.RESTING) {
                setFlagAndWake(run, RunDirectory.REST);
            } else {
                clearFlag(run, RunDirectory.REST);
            }
            setFlagAndWake(run, RunDirectory.PAUSE);
        } else if (spool.directory(run).has(RunDirectory.PAUSE)) {
            resume(run);
        }
    }

    @Override
    public void passNotice(RunId run, RunNotice notice) {
        if (Uncheck.get(() -> spool.directory(run).writeNotice(++lastNoticeNumber, notice))) {
            LOG.warn("{} has too many notices waiting, and so the oldest is dropped", run);
        }
        launcher.wakeShepherd(run);
    }

    @Override
    public void abandon(RunId run) {
        containment.markEnding(run);
        setFlagAndWake(run, RunDirectory.FORGET);
    }

    @Override
    public boolean isAbandoned(RunId run) {
        return spool.directory(run).has(RunDirectory.FORGET);
    }

    @Override
    public Optional<UsageSample> sample(RunId run) {
        return read(run, RunDirectory.STATUS).flatMap(status -> new ShepherdReport(run, status).toSample());
    }

    @Override
    public Optional<Ended> result(RunId run) {
        Optional<Ended> end = read(run, RunDirectory.RESULT)
                .or(() -> spool.directory(run).isRecorded() ? Optional.empty() : Optional.of(new ShepherdFields()))
                .map(result -> new ShepherdReport(run, result).toEnded(timers.epochSeconds()));
        end.ifPresent(ended -> containment.release(run));
        return end;
    }

    @Override
    public void remove(RunId run) {
        containment.release(run);
        try {
            spool.directory(run).delete();
        } catch (IOException e) {
            LOG.error("Cannot remove the directory of {}: {}", run, e.toString());
        }
    }

    /** A failure breaks the link, so the server resends the order. */
    private void setFlagAndWake(RunId run, String flag) {
        try {
            spool.directory(run).createFlagFile(flag);
        } catch (NoSuchFileException e) {
            LOG.error("Cannot reach the shepherd of {}, since its directory is gone", run);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        launcher.wakeShepherd(run);
    }

    private void clearFlag(RunId run, String flag) {
        Uncheck.run(() -> spool.directory(run).deleteFlagFile(flag));
    }

    private void recoverBounds(RunId run) {
        RunDirectory directory = spool.directory(run);
        read(run, RunDirectory.BOUNDS).ifPresent(bounds -> containment.recover(run, bounds));
        if (Stream.of(RunDirectory.STOP, RunDirectory.FORGET, RunDirectory.RESULT)
                .anyMatch(directory::has)) {
            containment.markEnding(run);
        } else if (directory.has(RunDirectory.PAUSE)) {
            containment.markSuspended(run);
        }
    }

    private void resume(RunId run) {
        read(run, RunDirectory.BOUNDS)
                .map(bounds -> containment.resume(run, bounds))
                .ifPresent(moved -> Uncheck.run(() -> spool.directory(run).replace(RunDirectory.BOUNDS, moved)));
        clearFlag(run, RunDirectory.PAUSE);
        launcher.wakeShepherd(run);
    }

    private Optional<ShepherdFields> read(RunId run, String name) {
        try {
            return spool.directory(run).read(name);
        } catch (IOException e) {
            LOG.error("Cannot read the {} of {}: {}", name, run, e.toString());
            return Optional.empty();
        }
    }

    private String newCookie() {
        byte[] bytes = new byte[COOKIE_BYTES];
        random.nextBytes(bytes);
        return HexFormat.of().withUpperCase().formatHex(bytes);
    }
}
