package org.partita.core.stream;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@ApiSchema(name = "StreamSource", description = "What is at the node's end of a stream.")
public sealed interface StreamSource {
    /**
     * A new process of the job, on one of its hosts.
     *
     * @param inShell whether the words are joined and given to the owner's shell, as ssh does
     * @param variables added to the job's environment, apart from those that describe a node
     * @param window the terminal's size, if the task gets a terminal
     */
    @ApiSchema(name = "SourceTask", description = "A new process of the job, on one of its hosts.")
    @JsonTypeName("Task")
    record Task(
            String host,
            List<String> command,
            boolean inShell,
            @Nullable Map<String, String> variables,
            @Nullable TerminalSize window)
            implements StreamSource {
        public Task {
            requireNonNull(host);
            command = List.copyOf(command);
            variables = variables == null ? Map.of() : variables;
            if (command.isEmpty() && !inShell) {
                throw new IllegalArgumentException("no command");
            }
        }

        @Override
        public Map<String, String> variables() {
            return requireNonNull(variables);
        }
    }

    @ApiSchema(name = "SourceConsole", description = "The terminal for which an interactive job waits.")
    @JsonTypeName("Console")
    record Console(TerminalSize window) implements StreamSource {
        public Console {
            requireNonNull(window);
        }
    }

    @ApiSchema(name = "SourceOutputFile", description = "The job's output file or error file, from its start.")
    @JsonTypeName("OutputFile")
    record OutputFile(boolean stderr, boolean follow) implements StreamSource {}
}
