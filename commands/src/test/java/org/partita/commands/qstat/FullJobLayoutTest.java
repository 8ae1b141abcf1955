package org.partita.commands.qstat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.commands.fixture.SampleResponses;
import org.partita.core.json.Json;

class FullJobLayoutTest {
    private static final String JOB = """
            {'id':'3.pbshost','history_timestamp':1899806400,'Job_Name':'007','ctime':1898596800,'Rerunable':true,
             'Resource_List':{'ncpus':4,'ratio':0.000001,'fast':false,'walltime':'00:10:00'},
             'Variable_List':{'PIN':'007','LIST':'a,b|c','F':'() {\\n:\\n}','PATH':'/usr/local/sbin:/usr/local/bin:/usr/sbin'},
             'comment':'Job run at Fri Mar 15 at 11:44 on (node1:ncpus=2:mem=102400kb)+(node2:ncpus=2)',
             'Exit_status':0,'argument_list':['-c','a<b'],'estimated':{'start_time':1899806400}}""";

    private final FakeInvocation alice = new FakeInvocation();

    private String qstat(String... words) {
        return alice.run(new Qstat(), SampleResponses.withJobs(JOB, JOB), words).out();
    }

    @Test
    void attributesComeInTheOrderOfTheirTableAndWrap() {
        assertThat(qstat("-f")).startsWith("""
                Job Id: 3.pbshost
                    Job_Name = 007
                    ctime = Fri Mar  1 12:00:00 2030
                    Rerunable = True
                    Resource_List.ncpus = 4
                    Resource_List.ratio = 0.000001
                    Resource_List.fast = False
                    Resource_List.walltime = 00:10:00
                    Variable_List = PIN=007,LIST=a\\,b|c,F=() {\\n:\\n},
                \tPATH=/usr/local/sbin:/usr/local/bin:/usr/sbin
                    comment = Job run at Fri Mar 15 at 11:44 on (node1:ncpus=2:mem=102400kb)+(n
                \tode2:ncpus=2)
                    Exit_status = 0
                    argument_list = <jsdl-hpcpa:Argument>-c</jsdl-hpcpa:Argument><jsdl-hpcpa:Ar
                \tgument>a&lt;b</jsdl-hpcpa:Argument>
                    estimated.start_time = Fri Mar 15 12:00:00 2030
                    history_timestamp = 1899806400

                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-fw", "-f1"})
    void unwrappedIsWrappedWithoutTheBreaks(String option) {
        assertThat(qstat(option)).isEqualTo(qstat("-f").replace("\n\t", ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'PBS_O_WORKDIR':'/w'}                  | PBS_O_WORKDIR=/w,PBS_O_HOST=login
            {}                                      | PBS_O_WORKDIR=,PBS_O_HOST=login
            {'A':'1','PBS_O_HOST':'h'}              | PBS_O_WORKDIR=,A=1,PBS_O_HOST=h
            {'PBS_O_WORKDIR':'/w','PBS_O_HOST':'h'} | PBS_O_WORKDIR=/w,PBS_O_HOST=h
            """)
    void asTextEachEnvironmentHasADirectoryAndAVariableOfPbsAfterIt(String variables, String shown) {
        String job = "{'id':'3.pbshost','Submit_Host':'login','Variable_List':" + variables + "}";
        assertThat(alice.run(new Qstat(), SampleResponses.withJobs(job), "-f").out())
                .contains("Variable_List = " + shown + "\n");
        assertThat(new FakeInvocation()
                        .run(new Qstat(), SampleResponses.withJobs(job), "-f", "-Fjson")
                        .out())
                .doesNotContain("\"PBS_O_HOST\":\t\"login", "\"\"");
    }

    @Test
    void timesAreInTheCallersZone() {
        alice.now = alice.now.withZoneSameInstant(ZoneId.of("Asia/Tokyo"));
        assertThat(qstat("-f")).contains("ctime = Fri Mar  1 21:00:00 2030");
    }

    @Test
    void jsonIsTypedNestedAndHasEachKeyOnce() {
        String text = qstat("-f", "-F", "json");
        JsonNode job = Json.read(text, JsonNode.class).at("/Jobs/3.pbshost");
        assertThat(job.get("Job_Name").textValue()).isEqualTo("007");
        assertThat(job.get("Rerunable").textValue()).isEqualTo("True");
        assertThat(job.get("Exit_status").isInt()).isTrue();
        assertThat(job.at("/Variable_List/PIN").textValue()).isEqualTo("007");
        assertThat(job.at("/Variable_List/F").textValue()).isEqualTo("() {\n:\n}");
        assertThat(job.at("/estimated/start_time").textValue()).isEqualTo("Fri Mar 15 12:00:00 2030");
        assertThat(text)
                .startsWith("{\n\t\"timestamp\":\t1899806400,\n")
                .contains("\t\t\t\"Resource_List\":\t{\n\t\t\t\t\"ncpus\":\t4,\n")
                .containsOnlyOnce("3.pbshost")
                .endsWith("\t}\n}\n");
    }

    @Test
    void dsvEscapesItsDelimiter() {
        assertThat(qstat("-f", "-Fdsv").lines())
                .hasSize(2)
                .first()
                .asString()
                .startsWith("Job Id: 3.pbshost|Job_Name=007|ctime=")
                .contains("LIST=a\\,b\\|c");
        assertThat(qstat("-f", "-Fdsv", "-D;")).startsWith("Job Id: 3.pbshost;Job_Name=007;");
    }
}
