package org.partita.core.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.partita.core.error.ErrorCode;

/** The value of preempt_order, as in "SR 80 S 50 D": the methods to try, by how much of a job's walltime is left. */
public record PreemptOrder(List<Stage> stages) {
    /** The methods that apply while at most this percentage of the walltime is left. */
    public record Stage(int percentLeft, String methods) {}

    static PreemptOrder parse(String text) {
        String[] words = text.strip().toUpperCase(Locale.ROOT).split("\\s+", -1);
        List<Stage> stages = new ArrayList<>();
        int before = Integer.MAX_VALUE;
        for (int i = 0; i < words.length; i += 2) {
            int percent = i == 0 ? 100 : words[i - 1].matches("\\d{1,2}") ? Integer.parseInt(words[i - 1]) : before;
            if (percent >= before || words.length % 2 == 0 || !words[i].matches("(?!.*(.).*\\1)[SCRD]{1,4}")) {
                throw ErrorCode.BAD_VALUE.because(
                        "expected some of S, C, R and D, then any falling percentages, each with its own: SR 50 S");
            }
            stages.add(new Stage(percent, words[i]));
            before = percent;
        }
        return new PreemptOrder(List.copyOf(stages));
    }

    String text() {
        return stages.stream()
                .map(stage -> stage.percentLeft() + " " + stage.methods())
                .collect(Collectors.joining(" "))
                .substring("100 ".length());
    }

    /** The methods that suit a job, in order. No job can checkpoint, and only a rerunnable one can be requeued. */
    public List<PreemptMethod> methods(double percentLeft, boolean rerunnable) {
        Stage stage = stages.get(0);
        for (Stage later : stages) {
            stage = percentLeft <= later.percentLeft() ? later : stage;
        }
        return stage.methods()
                .chars()
                .filter(letter -> letter != 'C' && (letter != 'R' || rerunnable))
                .mapToObj(letter -> letter == 'S'
                        ? PreemptMethod.SUSPEND
                        : letter == 'R' ? PreemptMethod.REQUEUE : PreemptMethod.DELETE)
                .toList();
    }
}
