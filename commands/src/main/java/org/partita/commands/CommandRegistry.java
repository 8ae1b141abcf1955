package org.partita.commands;

import java.util.ArrayList;
import java.util.List;
import org.partita.commands.admin.Qterm;
import org.partita.commands.admin.QueueStateCommand;
import org.partita.commands.command.CliCommand;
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
import org.partita.commands.reservation.PbsRalter;
import org.partita.commands.reservation.PbsRdel;
import org.partita.commands.reservation.PbsRstat;
import org.partita.commands.reservation.PbsRsub;
import org.partita.commands.stream.PbsTmrsh;
import org.partita.commands.stream.Pbsdsh;
import org.partita.commands.stream.Qpeek;
import org.partita.commands.trace.Tracejob;
import org.partita.commands.why.Qwhy;

/** Lists every command. Each also needs a link to the relay, which config/src/build/stage makes. */
final class CommandRegistry {
    private CommandRegistry() {}

    static List<CliCommand> all() {
        List<CliCommand> all = new ArrayList<>();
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
        all.add(new PbsTmrsh());
        all.add(new PbsRsub());
        all.add(new PbsRstat());
        all.add(new PbsRalter());
        all.add(new PbsRdel());
        all.add(new Pbsfs());
        all.addAll(QueueStateCommand.all());
        all.add(new Qterm());
        all.add(new Tracejob());
        all.add(new PartitaCommand());
        return all;
    }
}
