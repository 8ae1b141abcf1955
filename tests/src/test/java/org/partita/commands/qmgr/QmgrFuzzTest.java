package org.partita.commands.qmgr;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.attribute.Edit;
import org.partita.tests.fuzz.Fuzz;

/** qmgr's language. It is in the parser's package to reach it, and in this module for Jazzer. */
class QmgrFuzzTest {
    @ValueSource(
            strings = {
                "create queue a,b@head queue_type=e, acl_users += \"x,y\",z; s s comment = 'it'\"'\"s # note\n",
                "set node n1 \\\r\n resources_available.my-res -= 1gb\nunset sched default a,b.c\nlist queue @head x\np s\n",
                "import hook h application/x-python base64 -\nexport hook h application/x-config default f\nactive node a\nhelp queue\nquit"
            })
    @Timeout(Fuzz.SECONDS)
    @FuzzTest
    void isReadOrRefused(@NotNull String text) {
        for (String statement :
                Fuzz.attempt(() -> statements(Fuzz.swollen(text))).orElse(List.of())) {
            // A value survives being written as 'print' writes it.
            edits(statement).stream()
                    .filter(edit -> edit.value() != null)
                    .forEach(edit -> Fuzz.attempt(
                                    () -> statements("set queue q comment = " + Tokens.quote(edit.value())))
                            .ifPresent(printed -> assertThat(printed)
                                    .flatMap(QmgrFuzzTest::edits)
                                    .containsExactly(Edit.set("comment", edit.value()))));
        }
    }

    private static List<String> statements(String text) {
        Statements statements = new Statements();
        List<String> all = new ArrayList<>();
        text.lines().forEach(line -> all.addAll(statements.accept(line)));
        all.addAll(statements.finish());
        return all;
    }

    private static List<Edit> edits(String statement) {
        try {
            return Fuzz.attempt(() -> DirectiveParser.parse(statement)).orElse(null)
                            instanceof Directive.OnObjects directive
                    ? directive.edits()
                    : List.of();
        } catch (SyntaxError refusal) {
            return List.of();
        }
    }
}
