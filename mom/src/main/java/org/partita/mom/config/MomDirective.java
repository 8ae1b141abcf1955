package org.partita.mom.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One kind of line in mom_priv/config.
 *
 * @param expectedArguments describes what follows the name, for error messages
 * @param parser returns an empty result for invalid arguments
 */
public record MomDirective<T>(String name, String expectedArguments, Function<List<String>, Optional<T>> parser) {
    static final String ON = "(?:true|t|yes|y|on|1)";

    static MomDirective<Path> directory(String name) {
        return singleWord(name, "an absolute path", "/.*", Path::of);
    }

    static MomDirective<Long> seconds(String name) {
        return singleWord(name, "a whole number of seconds, above 0", "0*[1-9]\\d{0,8}", Long::valueOf);
    }

    static MomDirective<Double> factor(String name) {
        return singleWord(
                name,
                "a number from 0.001 to below 1000",
                "(?!0*\\.?0*$|0*\\.000)(\\d{1,3}\\.?|\\d{0,3}\\.\\d+)",
                Double::valueOf);
    }

    static MomDirective<Double> load(String name) {
        return singleWord(name, "a load average", "\\d{1,9}\\.?|\\d{0,9}\\.\\d+", Double::valueOf);
    }

    static MomDirective<Boolean> flag(String name) {
        return singleWord(
                name, "True or False", "(?i)" + ON + "|false|f|no|n|off|0", word -> word.matches("(?i)" + ON));
    }

    static <T> MomDirective<T> singleWord(
            String name, String expectedArguments, String regex, Function<String, T> parser) {
        return new MomDirective<>(
                name,
                expectedArguments,
                words -> words.size() == 1 && words.get(0).matches(regex)
                        ? Optional.of(parser.apply(words.get(0)))
                        : Optional.empty());
    }
}
