package org.partita.tests.browser;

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
import org.partita.tests.fixture.HeadlessBrowser;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/**
 * Tests the dashboard's pages in a real browser. No page is reloaded, so every change on a page was triggered by the
 * event stream.
 */
@Tag("browser")
@ExtendWith(SharedFixtures.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DashboardBrowserTest {
    private static final String MARKUP = "<img/src=x/onerror=alert(1)><b>bold</b>";
    private static final String USER = System.getProperty("user.name");

    private final RealCluster cluster;
    private final HeadlessBrowser browser;

    DashboardBrowserTest(RealCluster cluster) {
        this.cluster = cluster;
        browser = new HeadlessBrowser(cluster);
    }

    @BeforeEach
    void signIn() {
        browser.open(link()).awaitText("Next free slot");
    }

    @AfterEach
    void nothingWentWrongOrElsewhere() {
        cluster.deleteAllJobs();
        assertThat(browser.consoleMessages()).isEmpty();
        assertThat(
                        browser.executeScript(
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
        browser.click("Sign out").awaitText("partita web").open(link).awaitText("Next free slot");
        assertThat(browser.executeScript("return location.hash + document.cookie"))
                .isEqualTo("#/");
        RestTestClient copy = new RestTestClient(
                cluster.url(),
                List.of(
                        "Authorization",
                        "Bearer " + browser.executeScript("return JSON.parse(localStorage['partita.session']).token")));
        assertThat(copy.get("jobs").status()).isEqualTo(200);

        browser.click("Sign out").awaitText("partita web").open(link).awaitText("That link has been used");
        assertThat(copy.get("jobs").status()).isEqualTo(401);
    }

    @Test
    void theOverviewFollowsTheClusterAndASiteCanOpenIt() {
        browser.awaitText("0 of 8", "node2", "Scheduling")
                .awaitElements(".badge.running", text -> assertThat(text).isEqualTo("now"));
        cluster.submitSleepJob("-N secret -l select=2:ncpus=4,walltime=2:30:00");
        browser.awaitText("8 of 8", "in 2 h");

        cluster.qmgr("set server public_overview=true");
        try {
            browser.click("Sign out")
                    .awaitElements(
                            "body",
                            text -> assertThat(text)
                                    .contains("Sign in", "8 of 8")
                                    .doesNotContain("secret", USER));
            browser.open("jobs").awaitText("partita web");
        } finally {
            cluster.qmgr("unset server public_overview");
        }
    }

    @Test
    void theListIsSearchedAndPagedNewestFirst() {
        cluster.sh("for i in $(seq 100 159); do qsub -h -N paged-$i -- /bin/true; done");
        browser.click("Jobs")
                .awaitElements(
                        "td.clipped",
                        names -> assertThat(names.lines())
                                .hasSize(50)
                                .startsWith("paged-159")
                                .endsWith("paged-110"));
        browser.click("Older")
                .awaitElements(
                        "td.clipped",
                        names -> assertThat(names.lines()).hasSize(10).endsWith("paged-100"));
        browser.type("[type=search]", "GED-12")
                .awaitElements(
                        "td.clipped",
                        names -> assertThat(names.lines()).hasSize(10).allMatch(name -> name.startsWith("paged-12")));
        cluster.sh("qdel $(qselect -N paged-125)");
        browser.click("Finished")
                .awaitElements("td.clipped", names -> assertThat(names).isEqualTo("paged-125"))
                .awaitText("Deleted");
    }

    @Test
    void aJobIsExplainedHeldReleasedAndDeleted() {
        String parent = cluster.submitSleepJob("-N trunk -l select=2:ncpus=4,walltime=1:30:00");
        cluster.awaitStates("R", parent);
        String job = cluster.submitSleepJob("-N twig -l ncpus=4,walltime=3:00:00 -W parent=" + parent);
        browser.open("jobs/" + parent).awaitText("Usage", "of 1 h 30 min", "Tree", "twig");
        browser.open("schedulers/default")
                .awaitText("Fairshare", USER)
                .awaitElements(".stay.running", text -> assertThat(text).contains("trunk"))
                .awaitElements(".stay.top_job", text -> assertThat(text).contains("twig"));
        browser.click("All").awaitText("strict_ordering");

        browser.open("jobs/" + job)
                .awaitText("Why it waits", "2 nodes with too little ncpus free", "in 1 h", "1 of 1 in line");
        browser.click("Hold")
                .awaitText("Held")
                .click("Release")
                .awaitElements("h1", text -> assertThat(text).contains("Queued"));
        browser.click("Delete…").click("Keep it");
        assertThat(cluster.states(job)).isEqualTo("Q");
        browser.click("Delete…")
                .click("Delete it")
                .awaitElements("h1", text -> assertThat(text).contains("Deleted"));

        browser.open(RestTestClient.vouchingFor(cluster, "visitor")
                        .send("POST", "sign-in-links", "")
                        .json()
                        .get("url")
                        .asText())
                .awaitText("Next free slot");
        browser.open("jobs/" + parent).click("Hold").awaitText("Cannot hold it. Unauthorized Request");
    }

    @Test
    void markupStaysText() {
        assertThat(cluster.attempt("qsub -N '" + MARKUP + "' -- /bin/true").output())
                .contains("illegal -N value");
        String job = cluster.submitSleepJob("-A '" + MARKUP + "' -l 'arch=" + MARKUP + "'");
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
                        browser.executeScript(
                                "try { document.createElement('p').innerHTML = '<b>' } catch (refusal) { return refusal.name }"))
                .isEqualTo("TypeError");
        assertThat(browser.consoleMessages()).singleElement().asString().contains("TrustedHTML");
    }

    /**
     * The alert and the outage are faked in the browser, because a real alert takes half a minute and other tests share
     * the server.
     */
    @Test
    void anAlertAndAnOutageAreBanners() {
        Alert alert = new Alert(AlertKind.NODE_DOWN, Alert.Severity.WARNING, 0, MARKUP, "Look at it", 1, List.of());
        browser.executeScript(
                "const [real, alerts] = [fetch, arguments[0]]; fetch = (url, options) => url.endsWith('alerts') ? Promise.resolve(new Response(alerts)) : real(url, options)",
                Json.text(new Alert.ActiveAlerts(List.of(alert))));
        showsAsText("jobs", ".banner");

        browser.executeScript(
                "fetch = () => Promise.reject(new TypeError('away')); dispatchEvent(new Event('hashchange'))");
        browser.awaitText("The server does not answer. This page may be out of date", "Newest first");
        browser.open(cluster.url().resolve("/").toString()).awaitText("Next free slot");
        assertThat(browser.consoleMessages()).isNotEmpty().allMatch(line -> line.contains("away"));
    }

    @Test
    void aPlotFillsItsGapsAndATimelineStacksItsStays() {
        assertThat(browser.executeScript("""
            const {plotOf} = await import('./web/views/plot.js');
            const columns = [{name: 'period', unit: 'date'}, {name: 'user', unit: 'text'}, {name: 'hours', unit: 'hours'}];
            const rows = [...'abcdefghij'].map((user, i) => ({period: i ? '2026-03-01' : '2026-02-27', user, hours: 10 - i}));
            const {labels, series} = plotOf({columns, rows}, {whole: true}, columns[2], 'day');
            return `${labels} ${JSON.stringify([series[0], series[8]])}`;"""))
                .isEqualTo(
                        "2026-02-27,2026-02-28,2026-03-01 [{'label':'a','data':[10,null,null]},{'label':'Others','data':[null,null,3]}]"
                                .replace('\'', '"'));
        assertThat(browser.executeScript("""
            const {pack} = await import('./web/views/packing.js');
            const stays = [{start: 0, end: 5, cpus: {a: 1}}, {start: 0, cpus: {a: 3, b: 2}}, {start: 5, end: 9, cpus: {a: 1, b: 2}}];
            const blocks = pack({at: 0, nodes: [{name: 'a', cpus: 4}, {name: 'b', cpus: 4}], stays});
            return blocks.map(({top, bottom}) => `${top}-${bottom}`).join(' ');""")).isEqualTo("0-0.25 0.25-1.5 0-0.25 1.5-2");
    }

    @Test
    void eachReportIsDrawnAndEachPageFitsAPhone() {
        String job = cluster.sh("qsub -S /bin/sh -o /dev/null -j oe -W block=true -- /bin/sleep 1");
        browser.resize(375);
        for (String kind : RestTestClient.of(cluster).get("reports").json().findValuesAsText("kind")) {
            fitsAPhone("reports/" + kind + (kind.equals("usage") ? "?per=day" : ""), ".chart:has(canvas[width])");
            assertThat(browser.executeScript(
                            "return Chart.getChart(document.querySelector('canvas')).data.datasets[0].data.length > 0"))
                    .as(kind)
                    .isEqualTo(true);
        }
        Map.of("", ".nodes", "jobs?view=All", "[type=search]", "jobs/" + job, ".facts", "schedulers", ".timeline")
                .forEach(this::fitsAPhone);
        browser.resize(1280);
    }

    private void fitsAPhone(String address, String part) {
        browser.open("nowhere").awaitText("no such page").open(address);
        RealCluster.eventually(() -> assertThat(browser.executeScript(
                        "return document.querySelector(arguments[0]) && document.documentElement.scrollWidth <= 375",
                        part))
                .as(address)
                .isEqualTo(true));
    }

    private void showsAsText(String address, String part) {
        browser.open(address)
                .awaitElements(part, text -> assertThat(text).as(address).contains(MARKUP));
        assertThat(browser.executeScript("return document.querySelector('main img')"))
                .isNull();
    }

    private String link() {
        return cluster.sh("partita web 2>/dev/null");
    }
}
