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
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Sample;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Notice;
import org.partita.core.wire.Pace;
import org.partita.mom.config.ProcessLimit;
import org.partita.mom.contain.Containment;
import org.partita.mom.launch.Fields;
import org.partita.mom.launch.RunFiles;
import org.partita.mom.launch.Site;
import org.partita.mom.run.CannotStart;
import org.partita.mom.run.Shepherds;
import org.partita.mom.run.Timers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Real shepherds, directed through files. It touches nothing but the spool, so no user can make it wait. */
public final class SpooledShepherds implements Shepherds {
    private static final Logger LOG = LoggerFactory.getLogger(SpooledShepherds.class);
    private static final int COOKIE_BYTES = 16;

    private final Site site;
    private final Spool spool;
    private final Launcher launcher;
    private final Containment containment;
    private final Timers timers;
    private final SecureRandom random = new SecureRandom();
    /** It starts above any that an earlier mom has left. */
    private long lastNotice;

    public SpooledShepherds(Site site, Spool spool, Launcher launcher, Containment containment, Timers timers) {
        this.containment = containment;
        this.site = site;
        this.spool = spool;
        this.launcher = launcher;
        this.timers = timers;
        lastNotice = timers.epochSeconds() * 1_000_000;
    }

    /** Also clears away the directories that an earlier mom was making or removing when it died. */
    @Override
    public List<RunId> recorded() {
        List<RunId> recorded = new ArrayList<>();
        for (RunId run : spool.runs()) {
            if (spool.directory(run).isOnRecord()) {
                recorded.add(run);
                recoverBounds(run);
            } else {
                remove(run);
            }
        }
        return recorded;
    }

    @Override
    public void record(Launch launch) {
        RunDirectory directory = spool.directory(launch.run());
        try {
            Fields bounds = containment.admit(
                    launch.run(), launch.placement(), launch.spec().request().select());
            ProcessLimit.of(site.config().get()).forEach(limit -> bounds.add("rlimit", limit.text()));
            directory.create(new RunFiles(site, launch, directory.path(), cookie(), bounds));
        } catch (CannotStart e) {
            containment.release(launch.run());
            throw e;
        } catch (IOException e) {
            remove(launch.run());
            throw new CannotStart("cannot write to the node's spool: " + e.getMessage());
        }
    }

    /** Also repeats a wake that may have been lost with an earlier mom or launcher. */
    @Override
    public void tend(RunId run) {
        launcher.tend(run);
        if (spool.directory(run).has(RunDirectory.STOP) || isAbandoned(run)) {
            launcher.wake(run);
        }
    }

    @Override
    public void stop(RunId run, boolean requeue) {
        if (requeue) {
            tell(run, RunDirectory.REQUEUE);
        } else {
            retract(run, RunDirectory.REQUEUE);
        }
        containment.ending(run);
        tell(run, RunDirectory.STOP);
    }

    @Override
    public void pause(RunId run, Pace pace) {
        if (pace != Pace.RUNNING) {
            containment.yielding(run);
            if (pace == Pace.RESTING) {
                tell(run, RunDirectory.REST);
            } else {
                retract(run, RunDirectory.REST);
            }
            tell(run, RunDirectory.PAUSE);
        } else if (spool.directory(run).has(RunDirectory.PAUSE)) {
            resume(run);
        }
    }

    @Override
    public void pass(RunId run, Notice notice) {
        try {
            if (spool.directory(run).post(++lastNotice, notice)) {
                LOG.warn("{} has too many notices waiting, and so the oldest is dropped", run);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        launcher.wake(run);
    }

    @Override
    public void abandon(RunId run) {
        containment.ending(run);
        tell(run, RunDirectory.FORGET);
    }

    @Override
    public boolean isAbandoned(RunId run) {
        return spool.directory(run).has(RunDirectory.FORGET);
    }

    @Override
    public Optional<Sample> sample(RunId run) {
        return read(run, RunDirectory.STATUS).flatMap(status -> new Report(run, status).sample());
    }

    @Override
    public Optional<Ended> result(RunId run) {
        Optional<Ended> end = read(run, RunDirectory.RESULT)
                .or(() -> spool.directory(run).isOnRecord() ? Optional.empty() : Optional.of(new Fields()))
                .map(result -> new Report(run, result).ended(timers.epochSeconds()));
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

    /** A failure breaks the link, so the server gives the order again. */
    private void tell(RunId run, String order) {
        try {
            spool.directory(run).mark(order);
        } catch (NoSuchFileException e) {
            LOG.error("Cannot reach the shepherd of {}, since its directory is gone", run);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        launcher.wake(run);
    }

    private void retract(RunId run, String order) {
        try {
            spool.directory(run).unmark(order);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void recoverBounds(RunId run) {
        RunDirectory directory = spool.directory(run);
        read(run, RunDirectory.BOUNDS).ifPresent(bounds -> containment.recover(run, bounds));
        if (Stream.of(RunDirectory.STOP, RunDirectory.FORGET, RunDirectory.RESULT)
                .anyMatch(directory::has)) {
            containment.ending(run);
        } else if (directory.has(RunDirectory.PAUSE)) {
            containment.yielding(run);
        }
    }

    private void resume(RunId run) {
        try {
            Optional<Fields> moved = read(run, RunDirectory.BOUNDS).map(bounds -> containment.resume(run, bounds));
            if (moved.isPresent()) {
                spool.directory(run).replace(RunDirectory.BOUNDS, moved.get());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        retract(run, RunDirectory.PAUSE);
        launcher.wake(run);
    }

    private Optional<Fields> read(RunId run, String name) {
        try {
            return spool.directory(run).read(name);
        } catch (IOException e) {
            LOG.error("Cannot read the {} of {}: {}", name, run, e.toString());
            return Optional.empty();
        }
    }

    private String cookie() {
        byte[] bytes = new byte[COOKIE_BYTES];
        random.nextBytes(bytes);
        return HexFormat.of().withUpperCase().formatHex(bytes);
    }
}
