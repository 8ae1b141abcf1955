package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.json.PinnedFormat;
import org.partita.core.request.Request;
import org.partita.core.value.Pool;
import org.partita.core.value.Text;
import org.partita.core.value.TimeBounds;

/**
 * What was submitted, apart from the script and the environment.
 *
 * @param startAfter the time before which it may not start
 * @param options those of {@link JobAttributes#options} that were given
 */
@PinnedFormat("database/job-spec")
public record JobSpec(
        String name,
        Owner owner,
        Request request,
        Output output,
        String project,
        @Nullable String account,
        int priority,
        boolean rerunnable,
        @Nullable Long startAfter,

        @JsonInclude(value = JsonInclude.Include.CUSTOM, valueFilter = Blank.class)
        Settings options) {
    public static final String DEFAULT_PROJECT = "_pbs_project_default";

    private static final Pool<String> PROJECTS = new Pool<>();
    private static final Pool<Owner> OWNERS = new Pool<>();
    private static final Pool<Request> REQUESTS = new Pool<>(Request::isWrittenAs);

    private static final Pool<Settings> OPTIONS = new Pool<>();

    public JobSpec {

        owner = OWNERS.shared(owner);
        request = REQUESTS.shared(request);

        // 0.1.0 stored any text and any number.
        project = PROJECTS.shared(Text.repaired(project));
        account = account == null ? null : Text.repaired(account);
        startAfter = startAfter == null ? null : Long.valueOf(TimeBounds.nearest(startAfter));
        options = OPTIONS.shared(Objects.requireNonNullElse(options, Settings.NONE));
        rerunnable &= !options.find(JobAttributes.INTERACTIVE).orElse(false);
    }

    public boolean isInteractive() {
        return options.find(JobAttributes.INTERACTIVE).orElse(false);
    }

    public JobSpec with(Request changed) {
        return new JobSpec(name, owner, changed, output, project, account, priority, rerunnable, startAfter, options);
    }

    public JobSpec with(Owner changed) {
        return new JobSpec(name, changed, request, output, project, account, priority, rerunnable, startAfter, options);
    }

    public JobSpec with(Settings changed) {
        return new JobSpec(name, owner, request, output, project, account, priority, rerunnable, startAfter, changed);
    }

    public JobSpec startingAfter(long time) {
        return new JobSpec(name, owner, request, output, project, account, priority, rerunnable, time, options);
    }

    /** The -S list: path[@host][,...]. */
    public @Nullable String shell() {
        return options.find(JobAttributes.SHELL).orElse(null);
    }

    /** With an array's index in its paths. */
    JobSpec forIndex(int index) {
        UnaryOperator<String> marked = text -> text.replace(JobArray.INDEX_MARK, Integer.toString(index));
        Output paths =
                new Output(marked.apply(output.stdout()), marked.apply(output.stderr()), output.join(), output.keep());
        return new JobSpec(
                name,
                owner,
                request,
                paths,
                project,
                account,
                priority,
                rerunnable,
                startAfter,
                options.withTexts(marked));
    }
}
