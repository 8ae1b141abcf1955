package org.partita.server.hook;

import java.util.Map;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.hook.HookResponse;

/** Runs a hook's program, and blocks until it has answered. */
public interface HookProgramRunner {
    HookResponse run(Hook hook, HookEvent event, Map<String, ?> eventFields);
}
