package org.partita.commands.qmgr;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.attribute.AttributeEdit;
import org.partita.tests.fuzz.FuzzChecks;

/**
 * Fuzzes qmgr's parser. The test is in the parser's package in order to reach it, and in this module because it needs
 * Jazzer.
 */
class QmgrFuzzTest {
    @ValueSource(
            strings = {
                "create queue a,b@head queue_type=e, acl_users += \"x,y\",z; s s comment = 'it'\"'\"s # note\n",
                "set node n1 \\\r\n resources_available.my-res -= 1gb\nunset sched default a,b.c\nlist queue @head x\np s\n",
                "import hook h application/x-python base64 -\nexport hook h application/x-config default f\nactive node a\nhelp queue\nquit"
            })
    @Timeout(FuzzChecks.TIMEOUT_SECONDS)
    @FuzzTest
    void isReadOrRefused(@NotNull String text) {
        for (String statement : FuzzChecks.tryParse(() -> statements(FuzzChecks.sometimesInflated(text)))
                .orElse(List.of())) {
            // A value that is quoted as 'print' quotes it must parse back to the same value.
            edits(statement).stream()
                    .filter(edit -> edit.value() != null)
                    .forEach(edit -> FuzzChecks.tryParse(
                                    () -> statements("set queue q comment = " + DirectiveTokens.quote(edit.value())))
                            .ifPresent(printed -> assertThat(printed)
                                    .flatMap(QmgrFuzzTest::edits)
                                    .containsExactly(AttributeEdit.set("comment", edit.value()))));
        }
    }

    private static List<String> statements(String text) {
        DirectiveSplitter directiveSplitter = new DirectiveSplitter();
        List<String> all = new ArrayList<>();
        text.lines().forEach(line -> all.addAll(directiveSplitter.accept(line)));
        all.addAll(directiveSplitter.finish());
        return all;
    }

    private static List<AttributeEdit> edits(String statement) {
        try {
            return FuzzChecks.tryParse(() -> QmgrDirectiveParser.parse(statement))
                                    .orElse(null)
                            instanceof QmgrDirective.OnObjects directive
                    ? directive.edits()
                    : List.of();
        } catch (DirectiveSyntaxError refusal) {
            return List.of();
        }
    }
}
