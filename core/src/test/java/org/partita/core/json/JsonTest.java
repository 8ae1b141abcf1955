package org.partita.core.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.fit.Reason;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.Script;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;
import org.partita.core.value.DecimalValue;
import org.partita.core.value.Size;
import org.partita.core.value.TextList;
import org.partita.core.wire.LinkFrame;
import org.partita.core.wire.ToSched;

class JsonTest {
    private final MutableClusterState state = ModelFixtures.cluster(
            ModelFixtures.resource("speed", "float", "nh"),
            ModelFixtures.resource("colors", "string_array", "h"),
            ModelFixtures.node("a")
                    .available("speed", DecimalValue.parse("2"))
                    .available("colors", TextList.parse("red,blue"))
                    .build());

    @Test
    void everyRecordOfAClusterReadsBackEqual() {
        Job running = ModelFixtures.start(
                state, ModelFixtures.job(state, 1, "workq", "select=1:mem=1.5gb:speed=0.25,walltime=90"), 5, "a");
        Job held = ModelFixtures.job(state, 2, "workq", "").withHolds(Holds.parse("su"), 6);
        JobOutcome outcome = new JobOutcome(9, 3, new ResourceUsage(4, 1200, 1024, 2048), null);
        Job finished =
                running.withState(new JobState.Finished(running.activeRun().orElseThrow(), outcome), 9);
        ToSched message = new ToSched.Delta(
                Stream.concat(state.asChanges(), Stream.of(new Change.PutJob(held), new Change.PutJob(finished)))
                        .toList());

        assertThat(Json.read(Json.text(message), ToSched.class)).isEqualTo(message);
    }

    @Test
    void aFrameKeepsTheTypeOfItsMessage() {
        Reason reason = new Reason.Never(new Reason.Insufficient(
                Reason.Level.NODE, "mem", Size.parse("1tb"), Size.parse("0"), Size.parse("1gb")));
        LinkFrame<ToSched> frame =
                new LinkFrame<>(7, new ToSched.ProposalResponse(1, List.of(new ToSched.RefusedStart(2, reason))));

        Object read = Json.read(
                Json.bytes(frame),
                Json.MAPPER.getTypeFactory().constructParametricType(LinkFrame.class, ToSched.class));

        assertThat(read).isEqualTo(frame);
        assertThat(Json.text(frame)).startsWith("{\"epoch\":7,\"message\":{\"type\":\"Verdict\",");
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    sealed interface Tagged {}

    @JsonTypeName("declared")
    record WithTag() implements Tagged {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    sealed interface Untagged {}

    record WithoutTag() implements Untagged {}

    @Test
    void aTagIsTheDeclaredOneAndNeverTheNameOfTheClass() {
        assertThat(Json.text(new WithTag())).isEqualTo("{\"type\":\"declared\"}");
        assertThatThrownBy(() -> Json.read("{}", Untagged.class)).hasMessageContaining("needs a @JsonTypeName");
    }

    @Test
    void aScriptKeepsBytesThatAreNotText() {
        Script script = new Script(new byte[] {0, (byte) 0xe9, '\n'});

        assertThat(Json.read(Json.text(script), Script.class)).isEqualTo(script);
    }
}
