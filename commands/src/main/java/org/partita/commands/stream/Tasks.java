package org.partita.commands.stream;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;
import org.partita.core.json.PinnedFormat;
import org.partita.core.stream.Source;
import org.partita.core.syntax.Failure;

/** Runs tasks in the caller's job, and exits with the highest of their statuses. */
final class Tasks {
    /** As from ssh, for whatever is not the task's own doing. */
    static final int FAILED = 255;

    private static final int SIGNALLED = 128;

    /** When a task starts, and when the command returns. */
    enum Pace {
        TOGETHER,
        IN_TURN,
        UNAWAITED
    }

    /** Hears of each task, by its number. */
    interface Witness {
        default void started(int task) {}

        default void exited(int task, int status) {}
    }

    /** What keeps a command that is run again from starting a task twice. Each set is a BitSet's bytes. */
    @SuppressWarnings("ArrayRecordComponent")
    @PinnedFormat("command/tasks-checkpoint")
    private record Progress(byte[] exited, byte[] ended, int status) {}

    private final Call call;
    private final String job;
    private final List<Source.Task> tasks;
    private final Pace pace;
    private final boolean takesInput;
    private final Witness witness;
    private final BitSet started = new BitSet();
    private final BitSet exited;
    private final BitSet ended;
    private final Pump pump;
    private int status;
    private boolean isDetached;

    /** The first task gets the caller's stdin, if any does. */
    Tasks(Call call, List<Source.Task> tasks, Pace pace, boolean takesInput, Witness witness) {
        this.call = call;
        this.tasks = tasks;
        this.pace = pace;
        this.takesInput = takesInput;
        this.witness = witness;
        job = variable(call, "PBS_JOBID");
        Progress progress = call.invocation()
                .resumed()
                .map(state -> Json.read(state, Progress.class))
                .orElse(new Progress(new byte[0], new byte[0], 0));
        exited = BitSet.valueOf(progress.exited());
        ended = BitSet.valueOf(progress.ended());
        status = progress.status();
        pump = new Pump(call, progress);
    }

    static String variable(Call call, String name) {
        return Optional.ofNullable(call.invocation().environment().get(name))
                .orElseThrow(() -> new Failure(FAILED, "this works only inside a job, and " + name + " is not set"));
    }

    Next run() {
        pump.onEndingSignal(signal -> Next.exit(SIGNALLED + signal.number()));
        started.or(ended);
        advance();
        return pump.run();
    }

    private void advance() {
        int due = pace == Pace.IN_TURN ? Math.min(tasks.size(), exited.nextClearBit(0) + 1) : tasks.size();
        for (int task = started.nextClearBit(0); task < due; task = started.nextClearBit(task)) {
            started.set(task);
            new Follower(task).open();
        }
        if (ended.cardinality() == tasks.size()) {
            pump.end(() -> Next.exit(status));
        } else if (exited.cardinality() == tasks.size() && !isDetached) {
            isDetached = true;
            call.invocation().detach(status);
        }
    }

    private void note(int task, int exitStatus, boolean isOver) {
        status = Math.max(status, exitStatus);
        exited.set(task);
        ended.set(task, isOver);
        pump.checkpoint(new Progress(exited.toByteArray(), ended.toByteArray(), status));
        advance();
    }

    private final class Follower implements Conduit.Listener {
        private final int task;
        private final Conduit conduit = new Conduit(pump, this);

        Follower(int task) {
            this.task = task;
        }

        void open() {
            conduit.open(job, task, tasks.get(task));
        }

        @Override
        public void opened() {
            witness.started(task);
            if (tasks.get(task).window() != null) {
                conduit.mirrorTerminal();
            }
            if (takesInput && task == 0) {
                conduit.feed(() -> {});
            } else {
                conduit.giveNoInput();
            }
            if (pace == Pace.UNAWAITED) {
                note(task, 0, false);
            }
        }

        @Override
        public void exited(int exitStatus, boolean more) {
            if (!exited.get(task)) {
                witness.exited(task, exitStatus);
                note(task, exitStatus, !more);
            }
        }

        @Override
        public void ended() {
            note(task, 0, true);
        }

        @Override
        public void failed(Refusal why) {
            call.complain(tasks.get(task).host() + ": " + why.getMessage());
            note(task, FAILED, true);
        }
    }
}
