package org.partita.tests.structure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.Manual;

/** Checks the manual in the checkout. ReleasePackagesTest checks the copies in the tarball and the .deb. */
class ManualLinksTest {
    private static final Manual MANUAL = new Manual(CheckoutPaths.ROOT);

    @Test
    void everyLinkLeadsToAPageAndAHeadingOfTheManual() {
        assertThat(MANUAL.brokenLinks())
                .as("Broken links. The packages hold no sources, so name a source file without a link")
                .isEmpty();
    }

    @Test
    void everyPageIsInTheIndex() {
        Path index = MANUAL.root().resolve("docs/README.md");
        assertThat(MANUAL.pages())
                .filteredOn(page -> !page.equals(index))
                .isSubsetOf(
                        MANUAL.links(index).stream().map(Manual.Link::target).toList());
    }

    @Test
    void missingFilesMissingHeadingsAndSourceFilesCountAsBroken(@TempDir Path root) throws IOException {
        Files.createDirectory(root.resolve("docs"));
        for (String name : new String[] {"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "pom.xml"}) {
            Files.writeString(root.resolve(name), "# Title\n");
        }
        Files.writeString(root.resolve("docs/a.md"), """
                # A job's `qsub --dry-run`
                ## Twice
                ## Twice
                ```sh
                # comment [in code](nowhere.md)
                ```
                [good](#a-jobs-qsub---dry-run) [good](a.md#twice-1) [`good`](../README.md#title) `[in code](nowhere.md)`
                [bad](#comment) [bad](b.md) [bad](../pom.xml) [elsewhere](https://example.org/)
                """);
        assertThat(new Manual(root).brokenLinks())
                .containsExactly(
                        "docs/a.md links to docs/a.md#comment",
                        "docs/a.md links to docs/b.md",
                        "docs/a.md links to pom.xml");
    }
}
