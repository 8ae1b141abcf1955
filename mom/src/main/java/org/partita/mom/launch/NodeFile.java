package org.partita.mom.launch;

import java.util.List;
import org.partita.core.job.Placement;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;
import org.partita.core.wire.Launch;

/** The contents of PBS_NODEFILE: a line for each MPI process, with its chunk's host. */
final class NodeFile {
    private NodeFile() {}

    static String text(Launch launch) {
        List<Resources> chunks = launch.spec().request().select().expanded();
        List<Placement.Part> parts = launch.placement().parts();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < parts.size(); i++) {
            text.append((parts.get(i).host() + "\n").repeat(processes(chunks.get(i))));
        }
        return text.toString();
    }

    private static int processes(Resources chunk) {
        if (chunk.has(BuiltIn.MPIPROCS)) {
            return Math.toIntExact(chunk.amount(BuiltIn.MPIPROCS));
        }
        return chunk.amount(BuiltIn.NCPUS) > 0 ? 1 : 0;
    }
}
