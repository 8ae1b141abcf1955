package org.partita.core.policy;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.attribute.AttributeType;
import org.partita.core.error.Refusal;
import org.partita.core.value.TextList;

/**
 * The value of preempt_prio: the preemption levels from highest to lowest, each given as the traits that put a job
 * there. The level with no traits is normal_jobs.
 */
public record PreemptLevels(List<Set<Trait>> levels) {
    private static final String NORMAL = "normal_jobs";

    /** A property of a job that affects its preemption level. */
    public enum Trait {
        EXPRESS_QUEUE,
        FAIRSHARE,
        QUEUE_SOFTLIMITS,
        SERVER_SOFTLIMITS,
        /** Accepted because older configurations list it. No job has it. */
        STARVING_JOBS;

        String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static PreemptLevels parse(String text) {
        return new PreemptLevels(TextList.parse(text).items().stream()
                .map(PreemptLevels::parseLevel)
                .toList());
    }

    String text() {
        return levels.stream().map(PreemptLevels::name).collect(Collectors.joining(", "));
    }

    public boolean uses(Trait trait) {
        return levels.stream().anyMatch(level -> level.contains(trait));
    }

    /**
     * Returns the level that names the most of a job's traits and no others, or the highest of several such levels.
     * Level 0 is the highest.
     */
    public int levelOf(Set<Trait> traits) {
        int best = levels.size();
        for (int i = 0; i < levels.size(); i++) {
            if (traits.containsAll(levels.get(i))
                    && (best == levels.size()
                            || levels.get(i).size() > levels.get(best).size())) {
                best = i;
            }
        }
        return best;
    }

    public Set<Trait> traitsOf(int level) {
        return level < levels.size() ? levels.get(level) : Set.of();
    }

    public static String name(Set<Trait> level) {
        return level.isEmpty() ? NORMAL : level.stream().map(Trait::text).collect(Collectors.joining("+"));
    }

    private static Set<Trait> parseLevel(String text) {
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        AttributeType<Trait> trait = AttributeType.choice(Trait.class, Trait::text);
        for (String word : text.equalsIgnoreCase(NORMAL) ? new String[0] : text.split("\\+", -1)) {
            try {
                traits.add(trait.reader().apply(trait.parser().apply(word)));
            } catch (Refusal unknown) {
                throw unknown.because(
                        "'" + word.strip() + "' is no level; expected " + NORMAL + " or " + trait.syntaxHelp());
            }
        }
        return Collections.unmodifiableSet(traits);
    }
}
