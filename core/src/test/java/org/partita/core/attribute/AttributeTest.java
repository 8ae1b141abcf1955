package org.partita.core.attribute;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobAttributes;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;

class AttributeTest {
    @Test
    void aTableFindsNamesInAnyCaseAndSuggestsTheNearest() {
        assertThat(Queue.TABLE.require("PRIORITY")).isSameAs(Queue.PRIORITY);
        assertThatThrownBy(() -> Queue.TABLE.require("enabeld"))
                .hasMessage("Undefined attribute (enabeld: did you mean enabled?)");
        assertThatThrownBy(() -> Queue.TABLE.require("zebra")).hasMessage("Undefined attribute (zebra)");
        assertThat(Server.TABLE.hasNoEffect("FlatUID")).isTrue();
    }

    @Test
    void everyAttributeHasHelpAndAnEffect() {
        Stream.concat(Stream.of(ObjectKind.values()).map(ObjectKind::table), Stream.of(JobAttributes.TABLE))
                .forEach(table -> assertThat(table.all()).isNotEmpty().allSatisfy(attribute -> {
                    assertThat(attribute.help()).isNotBlank();
                    assertThat(table.hasNoEffect(attribute.name())).isFalse();
                }));
    }

    @ParameterizedTest
    @CsvSource({
        "QUEUE, queue_type, e, Execution",
        "QUEUE, queue_type, ' ROUTE ', Route",
        "QUEUE, kill_delay, 1:30, 90",
        "NODE, sharing, force_excl, force_excl",
        "NODE, sharing, force_exclh, force_exclhost",
        "NODE, state, OFFLINE, offline",
        "NODE, Priority, -1024, -1024",
        "RESOURCE, type, string, string",
        "RESOURCE, flag, NHh, hn"
    })
    void aValueIsStoredInItsOneSpelling(ObjectKind kind, String name, String written, String stored) {
        Attribute<?> attribute = kind.table().require(name);

        assertThat(Settings.NONE.with(attribute, written).value(attribute).text())
                .isEqualTo(stored);
    }

    @ParameterizedTest
    @CsvSource({
        "QUEUE, queue_type, '', one of Execution",
        "QUEUE, resources_max, 4, attribute.name=value",
        "NODE, sharing, force, one of default_shared",
        "NODE, state, down, free or offline",
        "NODE, Priority, 1024, from -1024 to 1023",
        "RESOURCE, flag, hx, some of the letters",
        "SCHED, sched_priv, relative, an absolute path",
        "SCHED, scheduler_iteration, 0, at least one second"
    })
    void aBadValueIsRefusedWithWhatWasExpected(ObjectKind kind, String name, String written, String expected) {
        assertThatThrownBy(() -> Settings.NONE.with(kind.table().require(name), written))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(expected);
    }

    @Test
    void aDefaultShowsUntilAValueIsSetAndAgainAfterItIsUnset() {
        Settings set = Settings.NONE.with(Sched.ITERATION, "30");

        assertThat(set.get(Sched.ITERATION)).isEqualTo(30);
        assertThat(set.has(Sched.ITERATION)).isTrue();
        assertThat(set.without(Sched.ITERATION)).isEqualTo(Settings.NONE);
        assertThat(Settings.NONE.get(Sched.ITERATION)).isEqualTo(600);
        assertThat(Settings.NONE.has(Sched.ITERATION)).isFalse();
        assertThat(Settings.NONE.find(Sched.HOST)).isEmpty();
    }

    @Test
    void resourcesAreKeptSortedAndAnEmptySetIsUnset() {
        Settings set = Settings.NONE.with(
                Queue.RESOURCES_MAX,
                Resources.NONE.with("ncpus", new IntegerValue(1)).with("lic", new IntegerValue(2)));

        assertThat(set.resources(Queue.RESOURCES_MAX).values().keySet()).containsExactly("lic", "ncpus");
        assertThat(set.usesResource("lic")).isTrue();
        assertThat(set.usesResource("mem")).isFalse();
        assertThat(set.with(Queue.RESOURCES_MAX, Resources.NONE)).isEqualTo(Settings.NONE);
    }

    @Test
    void anEditNamesAnAttributeAndPerhapsAResource() {
        assertThat(AttributeEdit.unset("resources_max.warm-up").name()).isEqualTo("resources_max");
        assertThat(AttributeEdit.unset("resources_max.warm-up").resource()).contains("warm-up");
        assertThat(AttributeEdit.unset("comment").resource()).isEmpty();
    }
}
