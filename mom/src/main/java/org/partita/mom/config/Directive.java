package org.partita.mom.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One kind of line in mom_priv/config.
 *
 * @param expects what follows the name, for messages
 * @param reader gives nothing for words that it does not take
 */
public record Directive<T>(String name, String expects, Function<List<String>, Optional<T>> reader) {
    static final String ON = "(?:true|t|yes|y|on|1)";

    static Directive<Path> directory(String name) {
        return word(name, "an absolute path", "/.*", Path::of);
    }

    static Directive<Long> seconds(String name) {
        return word(name, "a whole number of seconds, above 0", "0*[1-9]\\d{0,8}", Long::valueOf);
    }

    static Directive<Double> factor(String name) {
        return word(
                name,
                "a number from 0.001 to below 1000",
                "(?!0*\\.?0*$|0*\\.000)(\\d{1,3}\\.?|\\d{0,3}\\.\\d+)",
                Double::valueOf);
    }

    static Directive<Double> load(String name) {
        return word(name, "a load average", "\\d{1,9}\\.?|\\d{0,9}\\.\\d+", Double::valueOf);
    }

    static Directive<Boolean> flag(String name) {
        return word(name, "True or False", "(?i)" + ON + "|false|f|no|n|off|0", word -> word.matches("(?i)" + ON));
    }

    static <T> Directive<T> word(String name, String expects, String regex, Function<String, T> reader) {
        return new Directive<>(
                name,
                expects,
                words -> words.size() == 1 && words.get(0).matches(regex)
                        ? Optional.of(reader.apply(words.get(0)))
                        : Optional.empty());
    }
}
