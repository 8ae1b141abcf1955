package org.partita.mom.config;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Lines of OpenPBS's that ask for what a mom cannot do, and that it would be wrong to call idle. None stops a mom. */
final class RefusedLines {
    private record Rule(Pattern form, String cause) {
        Rule(String form, String cause) {
            this(Pattern.compile(form, Pattern.CASE_INSENSITIVE), cause);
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
                    "\\$restrict_user " + Directive.ON,
                    "a mom ends no process outside jobs; keep users out with sshd's AllowGroups, and let jobs use pbs_tmrsh in place of ssh"),
            new Rule("\\$suspendsig .*", "a job is suspended by a freezer or by SIGSTOP"),
            new Rule("\\$usecp \\S*:\\S* .+", "it takes " + MomConfig.USECP.expects()));

    private RefusedLines() {}

    /** For a line that no directive has taken. */
    static Optional<String> cause(List<String> words) {
        String line = String.join(" ", words);
        return RULES.stream()
                .filter(rule -> rule.form().matcher(line).matches())
                .map(Rule::cause)
                .findFirst();
    }
}
