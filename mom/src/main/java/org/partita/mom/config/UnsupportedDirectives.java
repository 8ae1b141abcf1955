package org.partita.mom.config;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * OpenPBS config lines that ask for something a mom cannot do, and for which a "has no effect" warning would be
 * misleading. None of them prevents a mom from starting.
 */
final class UnsupportedDirectives {
    private record Rule(Pattern pattern, String reason) {
        Rule(String pattern, String reason) {
            this(Pattern.compile(pattern, Pattern.CASE_INSENSITIVE), reason);
        }
    }

    private static final List<Rule> RULES = List.of(
            new Rule("\\$action terminate .*", "a job is ended by SIGTERM and then SIGKILL; clean up in the epilogue"),
            new Rule("\\$configversion 2", "there are no vnode definition files; use pbs_mom --vnodes and qmgr"),
            new Rule("\\$enforce cpu(?:average|burst)", "no job is ended for its use of CPUs; it is pinned to its own"),
            new Rule(
                    "\\$kbd_idle .*",
                    "a node takes jobs whoever is at its keyboard; a periodic hook can take it offline"),
            new Rule(
                    "\\$max_load \\d{1,9}(?:\\.\\d*)? suspend",
                    "above the mark no job starts, but those that run go on; suspend them with qsig"),
            new Rule("\\$?memreserved .*", "give pbs_mom --mem, or set the node's resources_available.mem"),
            new Rule(
                    "\\$restrict_user " + MomDirective.ON,
                    "a mom ends no process outside jobs; keep users out with sshd's AllowGroups, and let jobs use pbs_tmrsh in place of ssh"),
            new Rule("\\$suspendsig .*", "a job is suspended by a freezer or by SIGSTOP"),
            new Rule("\\$usecp \\S*:\\S* .+", "it takes " + MomConfig.USECP.expectedArguments()));

    private UnsupportedDirectives() {}

    /** Returns why a line that no directive has accepted is refused, if a rule matches it. */
    static Optional<String> refusalReason(List<String> words) {
        String line = String.join(" ", words);
        return RULES.stream()
                .filter(rule -> rule.pattern().matcher(line).matches())
                .map(Rule::reason)
                .findFirst();
    }
}
