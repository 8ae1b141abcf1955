package org.partita.sched.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PolicyFile;
import org.partita.core.policy.PrimeTimeSetting;
import org.partita.core.wire.FromSched;

class PolicyFileParserTest {
    @Test
    void aSchedConfigInTheStyleOfPbsLoadsAndItsIdleKeysAreReported() {
        FromSched.PolicyUpload upload = config("""
                round_robin: False\tall
                by_queue: True\t\tprime
                by_queue: True\t\tnon_prime
                help_starving_jobs:\ttrue\tALL
                backfill_prime:\tfalse\tALL
                prime_exempt_anytime_queues:\tfalse
                primetime_prefix: p_
                node_sort_key: "sort_priority HIGH"\tALL
                provision_policy: "aggressive_provision"
                resources: "ncpus, mem, arch, host, vnode, aoe, eoe"
                smp_cluster_dist: pack
                fairshare_usage_res: cput
                fairshare_entity: euser
                fairshare_decay_time: 24:00:00
                preempt_prio: "express_queue, normal_jobs"
                preempt_order: "SCR"
                dedicated_prefix: ded
                """);
        assertThat(upload.fault()).isNull();
        assertThat(upload.settings()).hasSize(15);
        assertThat(settings(upload)).endsWith(";unknown_shares=0");
        assertThat(upload.warnings())
                .containsExactly(
                        "sched_config line 4: help_starving_jobs has no effect in Partita (see strict_ordering)",
                        "sched_config line 9: provision_policy has no effect in Partita",
                        "sched_config line 11: smp_cluster_dist has no effect in Partita (see node_sort_key)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Fair_Share : y  Non-Prime # at night           | fair_share=True non_prime
            fair_share: "true" PRIME                       | fair_share=True prime
            fair_share: true none                          | ``
            backfill_depth:3 all                           | backfill_depth=3
            job_sort_key: ncpus high                       | job_sort_key=ncpus HIGH
            job_sort_key: "ncpus HIGH, mem LOW" prime      | job_sort_key=ncpus HIGH prime,mem LOW prime
            job_sort_key: ""                               | ``
            dedicated_prefix: all                          | dedicated_prefix=all
            server_dyn_res: 'lic !/bin/free "a # b"' # why | server_dyn_res=lic !/bin/free "a # b"
            """)
    void aLineBecomesWhatQmgrWouldTake(String line, String setting) {
        assertThat(config(line).fault()).isNull();
        assertThat(settings(config(line))).isEqualTo(setting);
    }

    @Test
    void onlyACopyFromOpenPbsThatIsSilentOnUnknownSharesHasNone() {
        String notice = "# Copyright (C) 1994-2021 Altair Engineering, Inc.\n";
        assertThat(settings(config(notice + "#unknown_shares: 10"))).isEqualTo("unknown_shares=0");
        assertThat(settings(config(notice + "Unknown_Shares: 5"))).isEqualTo("unknown_shares=5");
        assertThat(settings(config("fair_share: true\nsmp_cluster_dist: pack"))).isEqualTo("fair_share=True");
    }

    @Test
    void continuedLinesKeepTheNumbersOfTheOthers() {
        assertThat(settings(config("resources: \"a, \\\r\n b, \\ \n c\"\n#x: \"\\\ny\"\nby_queue: no \\")))
                .isEqualTo("resources=a,b,c;by_queue=False");
        assertThat(config("resources: a, \\\n b\noops").fault()).startsWith("sched_config line 3: ");
    }

    @Test
    void theLinesOfAListAddUpAndOfAnyOtherKeyTheLastHolds() {
        FromSched.PolicyUpload upload = config("""
                backfill_depth: 2
                job_sort_key: "mem LOW"
                backfill_depth: 3
                job_sort_key: "ncpus HIGH"
                """);
        assertThat(settings(upload)).isEqualTo("job_sort_key=mem LOW;backfill_depth=3;job_sort_key=ncpus HIGH");
        assertThat(upload.warnings()).containsExactly("sched_config line 3: backfill_depth overrides line 1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            fair_share true                    | expected KEY: VALUE
            fair_shar: true                    | unknown key fair_shar; did you mean fair_share?
            scheduling: true                   | unknown key scheduling; it is no part of the policy, and only qmgr sets it
            holidays: 1                        | holidays is a file of its own
            fair_share:                        | fair_share: a value is missing
            fair_share: maybe ALL              | fair_share: expected True or False
            resources: "ncpus, mem             | resources: the quote is not closed
            job_sort_key: "mem LOW" sometimes  | job_sort_key: expected prime, non_prime, all or none after the value, not 'sometimes'
            backfill_depth: 2 prime            | backfill_depth: it cannot differ between prime and non-prime time
            fairshare_decay_factor: 1.5        | fairshare_decay_factor: expected a number between 0 and 1
            server_dyn_res: "lic !lmstat"      | server_dyn_res: expected RESOURCE !/path/to/program, not 'lic !lmstat'
            """)
    void aBadLineIsNamedAndNothingIsUploaded(String line, String problem) {
        assertThat(config("round_robin: true\n\n" + line))
                .isEqualTo(new FromSched.PolicyUpload(List.of(), List.of(), "sched_config line 3: " + problem));
    }

    @Test
    void aFaultInAnyFileRefusesAll() {
        assertThat(PolicyFileParser.parse(
                        Map.of(PolicyFile.SCHED_CONFIG, "fair_share: true", PolicyFile.RESOURCE_GROUP, "#\r\nbob 2")))
                .isEqualTo(PolicyFileParser.fault("resource_group line 2: expected NAME ID PARENT SHARES"));
        assertThat(config(new String("fair_share: true".getBytes(StandardCharsets.UTF_16), UTF_8))
                        .fault())
                .isEqualTo("sched_config is not UTF-8 text");
        assertThat(config("resources: a\n".repeat(1001)).fault())
                .isEqualTo("sched_config line 1001: a file may have at most 1000 keys");
    }

    @ParameterizedTest
    @EnumSource(PolicyFile.class)
    void aTemplateSetsNothingAndItsExamplesAreSound(PolicyFile file) {
        assertThat(PolicyFileParser.parse(Map.of(file, file.template()))).isEqualTo(config(""));
        FromSched.PolicyUpload uncommented =
                PolicyFileParser.parse(Map.of(file, file.template().replaceAll("(?m)^[#*](?=\\w)", "")));
        assertThat(uncommented.fault()).isNull();
        assertThat(uncommented.settings()).isNotEmpty();
    }

    @Property(seed = "1", tries = 500)
    void theLastLineForEachTimeHolds(@ForAll @Size(min = 1, max = 6) List<@IntRange(max = 7) Integer> picks) {
        List<String> times = List.of("prime", "NON_PRIME", "All", "none");
        boolean[] expected = {false, false};
        StringBuilder text = new StringBuilder();
        for (int pick : picks) {
            boolean on = pick >= 4;
            text.append("fair_share: " + on + "\t" + times.get(pick % 4) + "\r\n");
            for (int time = 0; time < 2; time++) {
                expected[time] = (pick % 4 == time || pick % 4 == 2) ? on : expected[time];
            }
        }
        Settings set = Settings.NONE.with(
                PolicyAttributes.FAIR_SHARE,
                config(text.toString()).settings().stream()
                        .map(FromSched.Setting::value)
                        .collect(Collectors.joining(",")));
        assertThat(PrimeTimeSetting.value(set, PolicyAttributes.FAIR_SHARE, true))
                .isEqualTo(expected[0]);
        assertThat(PrimeTimeSetting.value(set, PolicyAttributes.FAIR_SHARE, false))
                .isEqualTo(expected[1]);
    }

    @Property(seed = "2", tries = 5000)
    void anyJumbleIsRefusedInOneLineOrGivesValuesThatTheirAttributesTake(
            @ForAll PolicyFile file, @ForAll("jumbles") String jumble, @ForAll @IntRange(max = 99) int key) {
        List<Attribute<?>> keys = PolicyAttributes.TABLE.all();
        String lead =
                file == PolicyFile.SCHED_CONFIG ? keys.get(key % keys.size()).name() + ":" : "";
        FromSched.PolicyUpload upload = PolicyFileParser.parse(Map.of(file, lead + jumble));
        if (upload.fault() != null) {
            assertThat(upload.fault()).matches(file.fileName() + " line \\d+: \\P{Cc}+");
        }
        for (FromSched.Setting setting : upload.settings()) {
            assertThat(PolicyAttributes.TABLE
                            .require(setting.attribute())
                            .type()
                            .parser()
                            .apply(setting.value())
                            .text())
                    .isEqualTo(setting.value());
        }
    }

    @Provide
    Arbitrary<String> jumbles() {
        return Arbitraries.of(
                        " ",
                        " ",
                        "\t",
                        "\n",
                        "\"",
                        "'",
                        "#",
                        "*",
                        ",",
                        ":",
                        "(",
                        "\u001b",
                        "\u2028",
                        "1",
                        " 0600",
                        "99999999999999999999",
                        "true",
                        " prime",
                        " all",
                        "ncpus",
                        " HIGH",
                        "a 1 root ",
                        "weekday",
                        "YEAR ",
                        "1/2/30 8:00 ",
                        "x !/y",
                        "SR")
                .list()
                .ofMaxSize(5)
                .map(parts -> String.join("", parts));
    }

    private static FromSched.PolicyUpload config(String text) {
        return PolicyFileParser.parse(Map.of(PolicyFile.SCHED_CONFIG, text));
    }

    private static String settings(FromSched.PolicyUpload upload) {
        return upload.settings().stream()
                .map(setting -> setting.attribute() + "=" + setting.value())
                .collect(Collectors.joining(";"));
    }
}
