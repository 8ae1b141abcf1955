package org.partita.core.job;

/** The variables of a submission that say how its script starts. Being variables, they are private and may hold any bytes. */
public final class StartVariables {
    /** The directory to start in, instead of the home. Torque names it so. */
    public static final String DIRECTORY = "PBS_O_INITDIR";

    /** The script's arguments, quoted as for a shell. The job does not get this variable. */
    public static final String ARGUMENTS = "PARTITA_SCRIPT_ARGUMENTS";

    private StartVariables() {}
}
