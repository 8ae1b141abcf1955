package org.partita.commands;

import java.util.ArrayList;
import java.util.List;
import org.partita.commands.admin.Qterm;
import org.partita.commands.admin.QueueSwitch;
import org.partita.commands.command.Command;
import org.partita.commands.control.HoldCommand;
import org.partita.commands.control.Qdel;
import org.partita.commands.control.Qmove;
import org.partita.commands.control.Qmsg;
import org.partita.commands.control.Qorder;
import org.partita.commands.control.Qrerun;
import org.partita.commands.control.Qrun;
import org.partita.commands.control.Qsig;
import org.partita.commands.control.Qwait;
import org.partita.commands.partita.PartitaCommand;
import org.partita.commands.pbsfs.Pbsfs;
import org.partita.commands.pbsnodes.Pbsnodes;
import org.partita.commands.qmgr.Qmgr;
import org.partita.commands.qselect.Qselect;
import org.partita.commands.qstat.Qstat;
import org.partita.commands.qsub.Qalter;
import org.partita.commands.qsub.Qsub;
import org.partita.commands.reservation.Ralter;
import org.partita.commands.reservation.Rdel;
import org.partita.commands.reservation.Rstat;
import org.partita.commands.reservation.Rsub;
import org.partita.commands.stream.Pbsdsh;
import org.partita.commands.stream.Qpeek;
import org.partita.commands.stream.Tmrsh;
import org.partita.commands.trace.Tracejob;
import org.partita.commands.why.Qwhy;

/** Every command. Each also needs a link to the relay, which config/src/build/stage makes. */
final class Commands {
    private Commands() {}

    static List<Command> all() {
        List<Command> all = new ArrayList<>();
        all.add(new Qstat());
        all.add(new Qselect());
        all.add(new Qmgr());
        all.add(new Pbsnodes());
        all.add(new Qsub());
        all.add(new Qdel());
        all.add(HoldCommand.qhold());
        all.add(HoldCommand.qrls());
        all.add(new Qalter());
        all.add(new Qmove());
        all.add(new Qorder());
        all.add(new Qrerun());
        all.add(new Qsig());
        all.add(new Qmsg());
        all.add(new Qrun());
        all.add(new Qwait());
        all.add(new Qwhy());
        all.add(new Qpeek());
        all.add(new Pbsdsh());
        all.add(new Tmrsh());
        all.add(new Rsub());
        all.add(new Rstat());
        all.add(new Ralter());
        all.add(new Rdel());
        all.add(new Pbsfs());
        all.addAll(QueueSwitch.all());
        all.add(new Qterm());
        all.add(new Tracejob());
        all.add(new PartitaCommand());
        return all;
    }
}
