package org.partita.commands.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.ApiObject;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.json.Json;

class QmgrDirectiveParserTest {
    private static List<QmgrDirective> parse(String script) {
        DirectiveSplitter splitter = new DirectiveSplitter();
        List<String> texts = new ArrayList<>();
        script.lines().forEach(line -> texts.addAll(splitter.accept(line)));
        texts.addAll(splitter.finish());
        return texts.stream().map(QmgrDirectiveParser::parse).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            s s scheduling=t                    | SET SERVER [] [scheduling SET t] []
            SET Serve  managers += root@*       | SET SERVER [] [managers ADD root@*] []
            set sched scheduler_iteration=30    | SET SCHED [] [scheduler_iteration SET 30] []
            s q a, b resources_max.gpu-mem-=1gb | SET QUEUE [a, b] [resources_max.gpu-mem SUBTRACT 1gb] []
            s vnode vn[0] comment="a; #b, c"    | SET NODE [vn[0]] [comment SET a; #b, c] []
            s q comment comment=''              | SET QUEUE [comment] [comment SET ] []
            c r x type = long , flag=nh # GPUs  | CREATE RESOURCE [x] [type SET long, flag SET nh] []
            create scheduler                    | CREATE SCHED [] [] []
            u s managers,comment                | UNSET SERVER [] [managers UNSET null, comment UNSET null] []
            u q fast resources_max              | UNSET QUEUE [fast] [resources_max UNSET null] []
            l s managers, comment               | LIST SERVER [] [] [managers, comment]
            l sc default scheduling,state       | LIST SCHED [default] [] [scheduling, state]
            list queues @default queue_type     | LIST QUEUE [@default] [] [queue_type]
            p p a                               | PRINT PARTITION [a] [] []
            """)
    void directivesAsPeopleTypeThem(String typed, String meaning) {
        QmgrDirective.OnObjects parsed = (QmgrDirective.OnObjects) parse(typed).get(0);
        List<String> edits = parsed.edits().stream()
                .map(edit -> edit.attribute() + " " + edit.op() + " " + edit.value())
                .toList();
        assertThat("%s %s %s %s %s".formatted(parsed.verb(), parsed.kind(), parsed.names(), edits, parsed.attributes()))
                .isEqualTo(meaning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            frob server                  | 1 | Illegal operation: frob
            set frob x=1                 | 2 | Illegal object type: frob.
            set                          | 2 | No object type
            create queue 9bad            | 3 | starts with a letter
            create queue                 | 3 | expected a name
            delete queue a,              | 3 | expected a name
            s s bogus=1                  | 4 | no attribute bogus
            u s bogus                    | 4 | no attribute bogus
            l s managrs                  | 4 | did you mean managers?
            s s scheduling               | 4 | expected =
            s s comment=                 | 4 | expected a value
            s s comment=two words        | 4 | quote a value that has spaces
            s s comment=don't            | 4 | not closed
            s s comment=“rack”           | 4 | straight quotes
            s q a route_destinations=b,c | 4 | quote a value that has commas
            s q a                        | 4 | expected an attribute
            delete queue a b             | 4 | expected the end
            """)
    void anErrorNamesItsCause(String typed, int status, String cause) {
        assertThatThrownBy(() -> parse(typed))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        DirectiveSyntaxError.class,
                        error -> assertThat(error.exitCode()).isEqualTo(status));
    }

    @Property(tries = 200, seed = "1")
    void spacingCaseAndShorteningChangeNothing(@ForAll Random random) {
        StringBuilder typed = new StringBuilder(random.nextBoolean() ? "\uFEFF" : "# it's a comment \\\r\n\r\n");
        List<String> spaces = List.of(" ", "\t", "  ", " \\\n", " \\ \r\n  ", "\u00A0");
        for (String word : List.of("set", "queue")) {
            String shortened = word.substring(0, 1 + random.nextInt(word.length()));
            typed.append(random.nextBoolean() ? shortened.toUpperCase(Locale.ROOT) : shortened)
                    .append(spaces.get(random.nextInt(spaces.size())));
        }
        for (String token : List.of("a ", "Priority", "+=", "5", ",", "comment", "=", "'x  y'")) {
            typed.append(token).append(random.nextBoolean() ? "" : spaces.get(random.nextInt(spaces.size())));
        }
        typed.append(List.of("", ";", "\r\n", "# done").get(random.nextInt(4)));
        assertThat(parse(typed.toString())).isEqualTo(parse("set queue a Priority+=5,comment=\"x  y\""));
    }

    @Property(tries = 1000, seed = "1")
    void anyTextIsADirectiveOrASyntaxError(@ForAll("soup") String text) {
        assertThat(catchThrowable(() -> parse(text)))
                .matches(thrown -> thrown == null || thrown instanceof DirectiveSyntaxError);
    }

    @Property(tries = 500, seed = "1")
    void whatIsPrintedReadsBackTheSame(@ForAll("values") String comment, @ForAll("values") String item) {
        ObjectNode queue = Json.MAPPER.createObjectNode().put("name", "enabled").put("comment", comment);
        queue.putArray("route_destinations").add("first").add(item);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        OutputPrinter out = new OutputPrinter(bytes);
        new ConfigDumpPrinter(out).print(ObjectKind.QUEUE, List.of(new ApiObject(queue)), field -> true);
        out.flush();
        List<QmgrDirective.OnObjects> read = parse(bytes.toString(UTF_8)).stream()
                .map(QmgrDirective.OnObjects.class::cast)
                .toList();
        assertThat(read).allMatch(directive -> directive.names().equals(List.of("enabled")));
        assertThat(read)
                .flatMap(QmgrDirective.OnObjects::edits)
                .containsExactly(
                        AttributeEdit.set("route_destinations", "first"),
                        new AttributeEdit("route_destinations", AttributeEdit.Op.ADD, item),
                        AttributeEdit.set("comment", comment));
    }

    @Test
    void aValueOfManyPiecesDoesNotOverflowTheStack() {
        String value = "\"'".repeat(50_000);
        assertThat(((QmgrDirective.OnObjects) parse("s s comment=" + DirectiveTokens.quote(value))
                                .get(0))
                        .edits())
                .containsExactly(AttributeEdit.set("comment", value));
    }

    @Provide
    Arbitrary<String> values() {
        return Arbitraries.strings()
                .withChars("a1 \"'\\#;,=+-$@é\u00A0")
                .ofMinLength(1)
                .ofMaxLength(12);
    }

    @Provide
    Arbitrary<String> soup() {
        Arbitrary<String> rest = Arbitraries.of(
                        "a", "comment", " ", ",", "=", "-", "+=", "\"", "'", "\\", "\n", ";", "#", "@", ".", "9")
                .list()
                .ofMaxSize(10)
                .map(tokens -> String.join("", tokens));
        return Combinators.combine(Arbitraries.of("s q ", "c n ", "l s ", "u sc ", "help ", ""), rest)
                .as(String::concat);
    }
}
