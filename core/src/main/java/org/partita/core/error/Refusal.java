package org.partita.core.error;

import org.jspecify.annotations.Nullable;

/** A request that was understood and refused. This is a normal response and not a bug, so it carries no stack trace. */
public final class Refusal extends RuntimeException {
    private final ErrorCode code;
    private final String line;
    private final @Nullable String hint;

    /**
     * Makes a refusal.
     *
     * @param line what PBS prints
     * @param hint the cause or the remedy, where PBS's line leaves it out
     */
    public Refusal(ErrorCode code, String line, @Nullable String hint) {
        super(hint == null ? line : line.stripTrailing() + " (" + hint + ")", null, false, false);
        this.code = code;
        this.line = line;
        this.hint = hint;
    }

    public ErrorCode code() {
        return code;
    }

    public String line() {
        return line;
    }

    public @Nullable String hint() {
        return hint;
    }

    public Refusal because(@Nullable String newHint) {
        return new Refusal(code, line, newHint);
    }

    /** The same refusal, with the name of what was refused at the end of its line. */
    public Refusal about(String subject) {
        return new Refusal(code, line + " " + subject, hint);
    }
}
