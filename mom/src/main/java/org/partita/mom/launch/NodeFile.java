package org.partita.mom.launch;

import java.util.List;
import org.partita.core.job.Placement;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Resources;
import org.partita.core.wire.LaunchSpec;

/** The contents of PBS_NODEFILE: a line for each MPI process, with its chunk's host. */
final class NodeFile {
    private NodeFile() {}

    static String text(LaunchSpec launch) {
        List<Resources> chunks = launch.spec().request().select().expanded();
        List<Placement.Part> parts = launch.placement().parts();
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < parts.size(); i++) {
            text.append((parts.get(i).host() + "\n").repeat(mpiProcessCount(chunks.get(i))));
        }
        return text.toString();
    }

    private static int mpiProcessCount(Resources chunk) {
        if (chunk.has(BuiltInResources.MPIPROCS)) {
            return Math.toIntExact(chunk.amount(BuiltInResources.MPIPROCS));
        }
        return chunk.amount(BuiltInResources.NCPUS) > 0 ? 1 : 0;
    }
}
