package org.partita.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;
import org.partita.core.json.Json;
import org.partita.tests.fixture.Browser;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Rest;
import org.partita.tests.fixture.Shared;

/** The pages, in a real browser. None is reloaded, so whatever changes on one has come by the event stream. */
@Tag("browser")
@ExtendWith(Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DashboardTest {
    private static final String MARKUP = "<img/src=x/onerror=alert(1)><b>bold</b>";
    private static final String USER = System.getProperty("user.name");

    private final Cluster cluster;
    private final Browser browser;

    DashboardTest(Cluster cluster) {
        this.cluster = cluster;
        browser = new Browser(cluster);
    }

    @BeforeEach
    void signIn() {
        browser.open(link()).shows("Next free slot");
    }

    @AfterEach
    void nothingWentWrongOrElsewhere() {
        cluster.deleteAllJobs();
        assertThat(browser.complaints()).isEmpty();
        assertThat(
                        browser.run(
                                "return performance.getEntriesByType('resource').every(each => each.name.startsWith(location.origin))"))
                .isEqualTo(true);
    }

    @AfterAll
    void close() {
        browser.close();
    }

    @Test
    void aLinkWorksOnceAndSigningOutEndsTheSession() {
        String link = link();
        browser.click("Sign out").shows("partita web").open(link).shows("Next free slot");
        assertThat(browser.run("return location.hash + document.cookie")).isEqualTo("#/");
        Rest copy = new Rest(
                cluster.url(),
                List.of(
                        "Authorization",
                        "Bearer " + browser.run("return JSON.parse(localStorage['partita.session']).token")));
        assertThat(copy.get("jobs").status()).isEqualTo(200);

        browser.click("Sign out").shows("partita web").open(link).shows("That link has been used");
        assertThat(copy.get("jobs").status()).isEqualTo(401);
    }

    @Test
    void theOverviewFollowsTheClusterAndASiteCanOpenIt() {
        browser.shows("0 of 8", "node2", "Scheduling")
                .within(".badge.running", text -> assertThat(text).isEqualTo("now"));
        cluster.sleeper("-N secret -l select=2:ncpus=4,walltime=2:30:00");
        browser.shows("8 of 8", "in 2 h");

        cluster.qmgr("set server public_overview=true");
        try {
            browser.click("Sign out")
                    .within(
                            "body",
                            text -> assertThat(text)
                                    .contains("Sign in", "8 of 8")
                                    .doesNotContain("secret", USER));
            browser.open("jobs").shows("partita web");
        } finally {
            cluster.qmgr("unset server public_overview");
        }
    }

    @Test
    void theListIsSearchedAndPagedNewestFirst() {
        cluster.sh("for i in $(seq 100 159); do qsub -h -N paged-$i -- /bin/true; done");
        browser.click("Jobs")
                .within(
                        "td.clipped",
                        names -> assertThat(names.lines())
                                .hasSize(50)
                                .startsWith("paged-159")
                                .endsWith("paged-110"));
        browser.click("Older")
                .within(
                        "td.clipped",
                        names -> assertThat(names.lines()).hasSize(10).endsWith("paged-100"));
        browser.type("[type=search]", "GED-12")
                .within(
                        "td.clipped",
                        names -> assertThat(names.lines()).hasSize(10).allMatch(name -> name.startsWith("paged-12")));
        cluster.sh("qdel $(qselect -N paged-125)");
        browser.click("Finished")
                .within("td.clipped", names -> assertThat(names).isEqualTo("paged-125"))
                .shows("Deleted");
    }

    @Test
    void aJobIsExplainedHeldReleasedAndDeleted() {
        String parent = cluster.sleeper("-N trunk -l select=2:ncpus=4,walltime=1:30:00");
        cluster.awaitStates("R", parent);
        String job = cluster.sleeper("-N twig -l ncpus=4,walltime=3:00:00 -W parent=" + parent);
        browser.open("jobs/" + parent).shows("Usage", "of 1 h 30 min", "Tree", "twig");
        browser.open("schedulers/default")
                .shows("Fairshare", USER)
                .within(".stay.running", text -> assertThat(text).contains("trunk"))
                .within(".stay.top_job", text -> assertThat(text).contains("twig"));
        browser.click("All").shows("strict_ordering");

        browser.open("jobs/" + job)
                .shows("Why it waits", "2 nodes with too little ncpus free", "in 1 h", "1 of 1 in line");
        browser.click("Hold")
                .shows("Held")
                .click("Release")
                .within("h1", text -> assertThat(text).contains("Queued"));
        browser.click("Delete…").click("Keep it");
        assertThat(cluster.states(job)).isEqualTo("Q");
        browser.click("Delete…")
                .click("Delete it")
                .within("h1", text -> assertThat(text).contains("Deleted"));

        browser.open(Rest.vouchingFor(cluster, "visitor")
                        .send("POST", "sign-in-links", "")
                        .json()
                        .get("url")
                        .asText())
                .shows("Next free slot");
        browser.open("jobs/" + parent).click("Hold").shows("Cannot hold it. Unauthorized Request");
    }

    @Test
    void markupStaysText() {
        assertThat(cluster.attempt("qsub -N '" + MARKUP + "' -- /bin/true").output())
                .contains("illegal -N value");
        String job = cluster.sleeper("-A '" + MARKUP + "' -l 'arch=" + MARKUP + "'");
        String ran = cluster.sh("qsub -S /bin/sh -o /dev/null -j oe -A '" + MARKUP + "' -W block=true -- /bin/sleep 1");
        cluster.qmgr("set sched default comment=\"" + MARKUP + "\"");
        try {
            showsAsText("jobs", "td.rest");
            showsAsText("jobs/" + job, ".lead");
            showsAsText("jobs/" + ran, "dd");
            showsAsText("schedulers", ".banner");
            showsAsText("reports/usage?by=account", "td");
            showsAsText("jobs?user=" + MARKUP, ".chosen");
        } finally {
            cluster.qmgr("unset sched default comment");
        }
        assertThat(
                        browser.run(
                                "try { document.createElement('p').innerHTML = '<b>' } catch (refusal) { return refusal.name }"))
                .isEqualTo("TypeError");
        assertThat(browser.complaints()).singleElement().asString().contains("TrustedHTML");
    }

    /** The browser is handed both, since a real alert takes half a minute, and the server is shared. */
    @Test
    void anAlertAndAnOutageAreBanners() {
        Alert alert = new Alert(AlertKind.NODE_DOWN, Alert.Severity.WARNING, 0, MARKUP, "Look at it", 1, List.of());
        browser.run(
                "const [real, alerts] = [fetch, arguments[0]]; fetch = (url, options) => url.endsWith('alerts') ? Promise.resolve(new Response(alerts)) : real(url, options)",
                Json.text(new Alert.InForce(List.of(alert))));
        showsAsText("jobs", ".banner");

        browser.run("fetch = () => Promise.reject(new TypeError('away')); dispatchEvent(new Event('hashchange'))");
        browser.shows("The server does not answer. This page may be out of date", "Newest first");
        browser.open(cluster.url().resolve("/").toString()).shows("Next free slot");
        assertThat(browser.complaints()).isNotEmpty().allMatch(line -> line.contains("away"));
    }

    @Test
    void aPlotFillsItsGapsAndATimelineStacksItsStays() {
        assertThat(browser.run("""
            const {plotOf} = await import('./web/views/plot.js');
            const columns = [{name: 'period', unit: 'date'}, {name: 'user', unit: 'text'}, {name: 'hours', unit: 'hours'}];
            const rows = [...'abcdefghij'].map((user, i) => ({period: i ? '2026-03-01' : '2026-02-27', user, hours: 10 - i}));
            const {labels, series} = plotOf({columns, rows}, {whole: true}, columns[2], 'day');
            return `${labels} ${JSON.stringify([series[0], series[8]])}`;"""))
                .isEqualTo(
                        "2026-02-27,2026-02-28,2026-03-01 [{'label':'a','data':[10,null,null]},{'label':'Others','data':[null,null,3]}]"
                                .replace('\'', '"'));
        assertThat(browser.run("""
            const {pack} = await import('./web/views/packing.js');
            const stays = [{start: 0, end: 5, cpus: {a: 1}}, {start: 0, cpus: {a: 3, b: 2}}, {start: 5, end: 9, cpus: {a: 1, b: 2}}];
            const blocks = pack({at: 0, nodes: [{name: 'a', cpus: 4}, {name: 'b', cpus: 4}], stays});
            return blocks.map(({top, bottom}) => `${top}-${bottom}`).join(' ');""")).isEqualTo("0-0.25 0.25-1.5 0-0.25 1.5-2");
    }

    @Test
    void eachReportIsDrawnAndEachPageFitsAPhone() {
        String job = cluster.sh("qsub -S /bin/sh -o /dev/null -j oe -W block=true -- /bin/sleep 1");
        browser.resize(375);
        for (String kind : Rest.of(cluster).get("reports").json().findValuesAsText("kind")) {
            fitsAPhone("reports/" + kind + (kind.equals("usage") ? "?per=day" : ""), ".chart:has(canvas[width])");
            assertThat(browser.run(
                            "return Chart.getChart(document.querySelector('canvas')).data.datasets[0].data.length > 0"))
                    .as(kind)
                    .isEqualTo(true);
        }
        Map.of("", ".nodes", "jobs?view=All", "[type=search]", "jobs/" + job, ".facts", "schedulers", ".timeline")
                .forEach(this::fitsAPhone);
        browser.resize(1280);
    }

    private void fitsAPhone(String address, String part) {
        browser.open("nowhere").shows("no such page").open(address);
        Cluster.eventually(() -> assertThat(browser.run(
                        "return document.querySelector(arguments[0]) && document.documentElement.scrollWidth <= 375",
                        part))
                .as(address)
                .isEqualTo(true));
    }

    private void showsAsText(String address, String part) {
        browser.open(address).within(part, text -> assertThat(text).as(address).contains(MARKUP));
        assertThat(browser.run("return document.querySelector('main img')")).isNull();
    }

    private String link() {
        return cluster.sh("partita web 2>/dev/null");
    }
}
