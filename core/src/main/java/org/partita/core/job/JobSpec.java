package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.json.PinnedFormat;
import org.partita.core.request.ResourceRequest;
import org.partita.core.value.Text;
import org.partita.core.value.TimeBounds;
import org.partita.core.value.WeakInterner;

/**
 * What was submitted, apart from the script and the environment.
 *
 * @param startAfter the time before which the job may not start
 * @param options the values that were given for the attributes with the flag OPTION
 */
@PinnedFormat("database/job-spec")
public record JobSpec(
        String name,
        Owner owner,
        ResourceRequest request,
        OutputSpec output,
        String project,
        @Nullable String account,
        int priority,
        boolean rerunnable,
        @Nullable Long startAfter,

        @JsonInclude(value = JsonInclude.Include.CUSTOM, valueFilter = DefaultValueFilter.class)
        Settings options) {
    public static final String DEFAULT_PROJECT = "_pbs_project_default";

    private static final WeakInterner<String> PROJECTS = new WeakInterner<>();
    private static final WeakInterner<Owner> OWNERS = new WeakInterner<>();
    private static final WeakInterner<ResourceRequest> REQUESTS = new WeakInterner<>(ResourceRequest::equalsInOrder);
    private static final WeakInterner<Settings> OPTIONS = new WeakInterner<>();

    public JobSpec {
        owner = OWNERS.intern(owner);
        request = REQUESTS.intern(request);

        // Version 0.1.0 stored any text and any number, so values are repaired here.
        project = PROJECTS.intern(Text.replaceUnstorable(project));
        account = account == null ? null : Text.replaceUnstorable(account);
        startAfter = startAfter == null ? null : Long.valueOf(TimeBounds.clamp(startAfter));
        options = OPTIONS.intern(Objects.requireNonNullElse(options, Settings.NONE));
        rerunnable &= !options.isOn(JobAttributes.INTERACTIVE);
    }

    /** Creates a spec whose other attributes have their defaults. */
    public JobSpec(String name, Owner owner, ResourceRequest request, OutputSpec output, String project) {
        this(name, owner, request, output, project, null, 0, true, null, Settings.NONE);
    }

    public boolean isInteractive() {
        return options.isOn(JobAttributes.INTERACTIVE);
    }

    public JobSpec with(ResourceRequest changed) {
        return new JobSpec(name, owner, changed, output, project, account, priority, rerunnable, startAfter, options);
    }

    public JobSpec notRerunnable() {
        return new JobSpec(name, owner, request, output, project, account, priority, false, startAfter, options);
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

    /** Returns the spec with a subjob's index substituted in its paths. */
    JobSpec forIndex(int index) {
        UnaryOperator<String> marked = text -> text.replace(JobArray.INDEX_PLACEHOLDER, Integer.toString(index));
        OutputSpec paths = new OutputSpec(
                marked.apply(output.stdout()), marked.apply(output.stderr()), output.join(), output.keep());
        Settings indexed = options.mapTexts(marked);
        return new JobSpec(name, owner, request, paths, project, account, priority, rerunnable, startAfter, indexed);
    }
}
