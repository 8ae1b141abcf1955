package org.partita.core.syntax;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A parsed command line.
 *
 * @param options in the order given, with repeats
 * @param beforeDashes the operands before any --
 * @param afterDashes the words after the first --; absent if there is none
 */
public record Arguments(List<OptionValue> options, List<String> beforeDashes, Optional<List<String>> afterDashes) {
    /** One use of an option. A flag's value is empty. */
    public record OptionValue(Option option, String value) {}

    public boolean has(Option option) {
        return !all(option).isEmpty();
    }

    public List<String> all(Option option) {
        return options.stream()
                .filter(optionValue -> optionValue.option().equals(option))
                .map(OptionValue::value)
                .toList();
    }

    public Optional<String> last(Option option) {
        return all(option).stream().reduce((earlier, later) -> later);
    }

    public List<String> operands() {
        return Stream.concat(beforeDashes.stream(), afterDashes.orElse(List.of()).stream())
                .toList();
    }

    /**
     * Returns the operands as ids, stripped of white space. Programs such as Toil pass on qsub's whole output,
     * including its newline.
     */
    public List<String> ids() {
        return operands().stream().map(String::strip).toList();
    }
}
