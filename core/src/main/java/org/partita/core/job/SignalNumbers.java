package org.partita.core.job;

import java.util.List;
import java.util.Locale;
import org.partita.core.error.ErrorCode;

/** Converts the names of Linux signals to their numbers. */
public final class SignalNumbers {
    private static final List<String> BY_NUMBER =
            List.of(("NULL HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT "
                            + "STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
                    .split(" ", -1));
    private static final int MAX_SIGNAL = 64;

    private SignalNumbers() {}

    /** Reads 15, TERM or SIGTERM, in any case. */
    public static int parse(String text) {
        String name = text.strip().toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
        int number = name.matches("\\d{1,2}") ? Integer.parseInt(name) : BY_NUMBER.indexOf(name);
        if (number < 0 || number > MAX_SIGNAL) {
            throw ErrorCode.UNKNOWN_SIGNAL.refusal();
        }
        return number;
    }
}
