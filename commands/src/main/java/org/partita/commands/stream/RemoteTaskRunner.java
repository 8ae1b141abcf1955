package org.partita.commands.stream;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.error.Refusal;
import org.partita.core.json.Json;
import org.partita.core.json.PinnedFormat;
import org.partita.core.stream.StreamSource;
import org.partita.core.syntax.CommandFailure;

/** Runs tasks in the caller's job, and exits with the highest of their statuses. */
final class RemoteTaskRunner {
    /** The exit status for any failure that is not the task's own, as in ssh. */
    static final int FAILURE_STATUS = 255;

    private static final int SIGNAL_STATUS_BASE = 128;

    /** Determines when each task starts, and when the command returns. */
    enum LaunchMode {
        PARALLEL,
        SEQUENTIAL,
        NO_WAIT
    }

    /** Is notified when each task starts and exits. Tasks are identified by their index. */
    interface TaskListener {
        default void started(int task) {}

        default void exited(int task, int status) {}
    }

    /**
     * The state that keeps a restarted command from starting a task twice. Each set is stored as the bytes of a BitSet.
     */
    @SuppressWarnings("ArrayRecordComponent")
    @PinnedFormat("command/tasks-checkpoint")
    private record Checkpoint(byte[] exited, byte[] ended, int status) {}

    private final CommandContext context;
    private final String job;
    private final List<StreamSource.Task> tasks;
    private final LaunchMode mode;
    private final boolean takesInput;
    private final TaskListener listener;
    private final BitSet started = new BitSet();
    private final BitSet exited;
    private final BitSet ended;
    private final CommandEventLoop loop;
    private int status;
    private boolean isDetached;

    /** If stdin is forwarded, it goes to the first task. */
    RemoteTaskRunner(
            CommandContext context,
            List<StreamSource.Task> tasks,
            LaunchMode mode,
            boolean takesInput,
            TaskListener listener) {
        this.context = context;
        this.tasks = tasks;
        this.mode = mode;
        this.takesInput = takesInput;
        this.listener = listener;
        job = requireVariable(context, "PBS_JOBID");
        Checkpoint checkpoint = context.invocation()
                .restoredCheckpoint()
                .map(state -> Json.read(state, Checkpoint.class))
                .orElse(new Checkpoint(new byte[0], new byte[0], 0));
        exited = BitSet.valueOf(checkpoint.exited());
        ended = BitSet.valueOf(checkpoint.ended());
        status = checkpoint.status();
        loop = new CommandEventLoop(context, checkpoint);
    }

    static String requireVariable(CommandContext context, String name) {
        return Optional.ofNullable(context.invocation().environment().get(name))
                .orElseThrow(() -> new CommandFailure(
                        FAILURE_STATUS, "this works only inside a job, and " + name + " is not set"));
    }

    NextStep run() {
        loop.onTerminatingSignal(signal -> NextStep.exit(SIGNAL_STATUS_BASE + signal.number()));
        started.or(ended);
        advance();
        return loop.run();
    }

    private void advance() {
        int due = mode == LaunchMode.SEQUENTIAL ? Math.min(tasks.size(), exited.nextClearBit(0) + 1) : tasks.size();
        for (int task = started.nextClearBit(0); task < due; task = started.nextClearBit(task)) {
            started.set(task);
            new TaskStream(task).open();
        }
        if (ended.cardinality() == tasks.size()) {
            loop.end(() -> NextStep.exit(status));
        } else if (exited.cardinality() == tasks.size() && !isDetached) {
            isDetached = true;
            context.invocation().detach(status);
        }
    }

    private void recordExit(int task, int exitStatus, boolean streamEnded) {
        status = Math.max(status, exitStatus);
        exited.set(task);
        ended.set(task, streamEnded);
        loop.checkpoint(new Checkpoint(exited.toByteArray(), ended.toByteArray(), status));
        advance();
    }

    private final class TaskStream implements JobStreamClient.Listener {
        private final int task;
        private final JobStreamClient stream = new JobStreamClient(loop, this);

        TaskStream(int task) {
            this.task = task;
        }

        void open() {
            stream.open(job, task, tasks.get(task));
        }

        @Override
        public void opened() {
            listener.started(task);
            if (tasks.get(task).window() != null) {
                stream.attachTerminal();
            }
            if (takesInput && task == 0) {
                stream.forwardStdin(() -> {});
            } else {
                stream.closeStdin();
            }
            if (mode == LaunchMode.NO_WAIT) {
                recordExit(task, 0, false);
            }
        }

        @Override
        public void exited(int exitStatus, boolean more) {
            if (!exited.get(task)) {
                listener.exited(task, exitStatus);
                recordExit(task, exitStatus, !more);
            }
        }

        @Override
        public void ended() {
            recordExit(task, 0, true);
        }

        @Override
        public void failed(Refusal why) {
            context.printError(tasks.get(task).host() + ": " + why.getMessage());
            recordExit(task, FAILURE_STATUS, true);
        }
    }
}
