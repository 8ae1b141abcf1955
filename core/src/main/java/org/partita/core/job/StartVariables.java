package org.partita.core.job;

/**
 * The environment variables of a submission that say how its script starts. Like all variables, they are private and
 * may contain any bytes.
 */
public final class StartVariables {
    /** The directory to start in, instead of the home directory. The name comes from Torque. */
    public static final String DIRECTORY = "PBS_O_INITDIR";

    /** The script's arguments, quoted as for a shell. The job does not get this variable. */
    public static final String ARGUMENTS = "PARTITA_SCRIPT_ARGUMENTS";

    private StartVariables() {}
}
