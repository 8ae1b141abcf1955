package org.partita.core.job;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Refusal;

/**
 * A parsed job id, which names a job, an array, or some subjobs.
 *
 * @param indices absent unless it names subjobs
 * @param bracketed whether it was written as an array or a part of one
 */
public record JobRef(long number, @Nullable ArrayIndices indices, boolean bracketed) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,18})(?:\\[([\\d:-]*)])?(\\.[^\\s@]+)?(@\\S+)?");

    public static Optional<JobRef> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        long number = Long.parseLong(parts.group(1));
        String inside = parts.group(2);
        if (inside == null || inside.isEmpty()) {
            return Optional.of(new JobRef(number, null, inside != null));
        }
        try {
            return Optional.of(new JobRef(number, ArrayIndices.parse(inside), true))
                    .filter(ref -> number < JobIds.DRY_RUN_ID);
        } catch (Refusal malformed) {
            return Optional.empty();
        }
    }

    public boolean isRange() {
        return indices != null && indices.size() > 1;
    }

    /** For a range, returns the id of its first subjob. */
    public long id() {
        return indices == null ? number : JobIds.subjob(number, indices.first());
    }

    /** Expands a range into one reference for each subjob. */
    public Stream<JobRef> subjobs() {
        return requireNonNull(indices).stream().mapToObj(index -> new JobRef(number, ArrayIndices.single(index), true));
    }

    public String text(String server) {
        return number + (bracketed ? "[" + (indices == null ? "" : indices.text()) + "]" : "") + "." + server;
    }
}
